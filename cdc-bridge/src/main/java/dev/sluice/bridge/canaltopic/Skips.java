package dev.sluice.bridge.canaltopic;

import java.time.Duration;
import java.util.function.Consumer;

/** Reports skipped messages: the first at once, and a flood of them in a line now and then. */
final class Skips {
  private static final long SPACING_NANOS = Duration.ofSeconds(5).toNanos();

  private final Consumer<String> faults;
  private String latest = "";
  private long count;
  private boolean reported;
  private long reportedAtNanos;

  Skips(Consumer<String> faults) {
    this.faults = faults;
  }

  void add(String fault) {
    latest = fault;
    count++;
  }

  void report(long nowNanos) {
    if (count > 0 && (!reported || nowNanos - reportedAtNanos >= SPACING_NANOS)) {
      faults.accept(
          latest
              + " Sluice goes on, and reconciles every table."
              + (count > 1 ? " It skipped " + (count - 1) + " more before this." : ""));
      count = 0;
      reported = true;
      reportedAtNanos = nowNanos;
    }
  }
}
