package dev.sluice.bridge.work;

import dev.sluice.proof.compare.Throttle;
import java.time.Duration;

/** Describes how far one scan is, and how long it still needs. */
final class ScanClock {
  private static final Duration SETTLED = Duration.ofSeconds(2);

  private final long estimate;
  private final long beganNanos = System.nanoTime();
  private long rowsRead;

  /** Takes the server's guess at the table's size. */
  ScanClock(long estimate) {
    this.estimate = estimate;
  }

  void count(long rows) {
    rowsRead += rows;
  }

  String describe(String reason, long rowsDone, String brake) {
    Duration spent = Duration.ofNanos(System.nanoTime() - beganNanos);
    StringBuilder text = new StringBuilder(Throttle.progress(rowsDone, estimate));
    if (rowsRead > 0 && rowsDone < estimate && spent.compareTo(SETTLED) > 0) {
      long seconds = 1 + (long) ((estimate - rowsDone) * (spent.toMillis() / 1e3) / rowsRead);
      text.append(", about ")
          .append(
              seconds < 120
                  ? seconds + " s"
                  : seconds < 7_200 ? seconds / 60 + " min" : seconds / 3_600 + " h")
          .append(" left");
    }
    return text
        + (reason.isEmpty() ? "" : ", because " + reason)
        + (brake.isEmpty() ? "" : "; slowed, because " + brake);
  }
}
