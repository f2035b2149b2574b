package dev.sluice.proof.compare;

import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Limits a scan's load on the source: to a rate, and to at most two thirds of one connection's
 * time, so that a busy source slows the scan and not the other way round.
 */
public record Throttle(int rowsPerSecond) implements Pace {
  public static final Throttle DEFAULT = new Throttle(1_000_000);

  /** How far a scan is, given the server's guess at the table's size. */
  public static String progress(long rows, long estimate) {
    return String.format(Locale.ROOT, "%,d of about %,d rows", rows, Math.max(rows, estimate));
  }

  @Override
  public int rowsAtOnce() {
    return Math.max(1, rowsPerSecond / 4);
  }

  @Override
  public void rest(long rows, long sourceNanos, long elapsedNanos) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    long due = Math.max(sourceNanos * 3 / 2, rows * 1_000_000_000L / rowsPerSecond);
    TimeUnit.NANOSECONDS.sleep(due - elapsedNanos);
  }
}
