package dev.sluice.topology;

import java.time.Duration;

/**
 * How many rows a lane puts in one transaction. Large ones are fastest, but on a slow target they
 * would hold their locks for long, and leave the checkpoint still as if the lane were stuck.
 */
final class TransactionSize {
  private static final int FIRST = 5_000;
  private static final int MOST = 20_000;
  private static final Duration LONGEST = Duration.ofSeconds(4);

  private int rows = FIRST;

  /** A transaction takes no further record once it has this many. */
  int rows() {
    return rows;
  }

  /** A quick transaction that was not full says nothing of a larger one. */
  void learn(int written, Duration took) {
    if (took.compareTo(LONGEST) > 0) {
      rows = (int) Math.max(1, written * LONGEST.toMillis() / 2 / took.toMillis());
    } else if (written >= rows && took.compareTo(LONGEST.dividedBy(2)) < 0) {
      rows = Math.min(MOST, 2 * written);
    }
  }
}
