package dev.sluice.core.report;

import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Objects;

/**
 * One table as the bridge sees it.
 *
 * @param target the name of its entry
 * @param source the source table
 * @param state what it is doing
 * @param detail why it is stopped and what to do, or how far a copy or comparison is
 * @param lagSeconds the age of the oldest change that it has set aside
 * @param unapplied the rules of its patterns whose columns it lacks, as in {@code keep live}
 * @param passes how many times it has been reconciled since the bridge connected
 */
public record TableReport(
    String target,
    TableName source,
    State state,
    String detail,
    long lagSeconds,
    List<String> unapplied,
    long passes) {
  /** Format 1 has no patterns. */
  public TableReport {
    unapplied = Objects.requireNonNullElse(unapplied, List.of());
  }

  public TableReport reconciling(String reason) {
    return new TableReport(
        target, source, State.RECONCILING, reason, lagSeconds, unapplied, passes);
  }

  public TableReport stopped(String reason) {
    return new TableReport(target, source, State.STOPPED, reason, lagSeconds, unapplied, passes);
  }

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
