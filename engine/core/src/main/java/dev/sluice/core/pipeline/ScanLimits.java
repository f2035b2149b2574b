package dev.sluice.core.pipeline;

import java.time.Duration;
import java.util.List;

/**
 * What all first copies, reconciles and audits together may ask of the source.
 *
 * @param rowsPerSecond the most source rows that they read in a second
 * @param threadsRunning they slow down while the source has more threads running
 * @param replicaLag they slow down while the source, or one of the replicas, is further behind
 * @param replicas the source's replicas, with the source's account
 */
public record ScanLimits(
    int rowsPerSecond, int threadsRunning, Duration replicaLag, List<Account> replicas) {
  public static final ScanLimits DEFAULT =
      new ScanLimits(1_000_000, 32, Duration.ofSeconds(10), List.of());
}
