package dev.sluice.bridge.sequence;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Wakes the workers when a table may have work for them, so that they need not poll. */
public final class Signal {
  private long count;

  /** Read it before looking for work, and hand it to {@link #awaitAfter}. */
  public synchronized long count() {
    return count;
  }

  /** Returns once the signal has been raised since that count, or after the timeout. */
  public synchronized void awaitAfter(long seen, Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (count == seen && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  public synchronized void awaitAfter(long seen) throws InterruptedException {
    while (count == seen) {
      wait();
    }
  }

  synchronized void raise() {
    count++;
    notifyAll();
  }
}
