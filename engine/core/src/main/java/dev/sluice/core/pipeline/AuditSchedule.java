package dev.sluice.core.pipeline;

import java.time.Duration;

/**
 * When and how fast the background audit compares the tables.
 *
 * @param rowsPerSecond the most source rows that it reads in a second
 * @param firstAfter the wait between a start and the first pass
 * @param every the wait between passes
 */
public record AuditSchedule(int rowsPerSecond, Duration firstAfter, Duration every) {
  public static final AuditSchedule DEFAULT =
      new AuditSchedule(5_000, Duration.ofMinutes(10), Duration.ofHours(1));
}
