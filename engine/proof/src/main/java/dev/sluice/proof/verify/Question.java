package dev.sluice.proof.verify;

/**
 * Asks the bridge which of some keys truly differ. Only the bridge knows which rows are in flight.
 *
 * @param target the table
 * @param planId the plan that the keys were compared under
 * @param keys as {@link ValueJson#writeKeys} writes them
 * @param repair whether to mend those that differ
 */
public record Question(String target, String planId, String keys, boolean repair) {
  /** In place of keys: a merged target's {@link Strays}, or all of a table without a key. */
  public static final String NO_KEYS = "[]";
}
