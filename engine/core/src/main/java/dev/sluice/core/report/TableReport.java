package dev.sluice.core.report;

import dev.sluice.core.schema.TableName;

/**
 * One table as the bridge sees it.
 *
 * @param target the name of its entry
 * @param source the source table
 * @param state what it is doing
 * @param detail why it is stopped and what to do, or how far a copy or comparison is
 * @param passes how many times it has been reconciled since the bridge connected
 */
public record TableReport(
    String target, TableName source, State state, String detail, long passes) {
  /** What a table is doing. */
  public enum State {
    /** Its columns are in doubt until the bridge has read up to where its schema was read. */
    SETTLING,
    COPYING,
    RECONCILING,
    LIVE,
    PAUSED,
    STOPPED
  }
}
