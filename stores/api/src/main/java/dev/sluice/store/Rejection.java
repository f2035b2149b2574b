package dev.sluice.store;

/**
 * Why a store cannot take one row. It quotes none of the row's values.
 *
 * @param column the column at fault, or nothing
 */
public record Rejection(String column, String reason) {}
