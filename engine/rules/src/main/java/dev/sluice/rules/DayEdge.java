package dev.sluice.rules;

import java.time.LocalDate;

/**
 * The day at which a comparison with CURDATE() divides the values of a date column.
 *
 * @param column the column's position
 * @param day the day on which the comparison's bound falls, in the source's time zone
 */
public record DayEdge(int column, LocalDate day) {}
