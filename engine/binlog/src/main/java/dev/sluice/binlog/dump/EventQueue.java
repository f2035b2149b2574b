package dev.sluice.binlog.dump;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.rows.BinlogRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Hands events from one thread to another, bounded by their bytes. A failure comes after them. */
public final class EventQueue {
  private static final long CAPACITY = 2 << 20;

  private final Lock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Condition full = lock.newCondition();
  private List<BinlogEvent> events = new ArrayList<>();
  private long bytes;
  private volatile @Nullable FeedException failure;

  /**
   * Waits for room. Of two boundaries in a row, only the later is kept. Does nothing once the queue
   * has ended.
   */
  public void put(BinlogEvent event) {
    lock.lock();
    try {
      while (bytes >= CAPACITY && !ended()) {
        changed.awaitUninterruptibly();
      }
      if (ended()) {
        return;
      }
      int last = events.size() - 1;
      if (event instanceof Boundary && last >= 0 && events.get(last) instanceof Boundary) {
        events.set(last, event);
      } else {
        events.add(event);
        bytes += BinlogRows.memoryOf(event);
        changed.signalAll();
        if (bytes >= CAPACITY) {
          full.signalAll();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes all that is there, and waits only when nothing is. */
  public List<BinlogEvent> take(Duration wait) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      long nanos = wait.toNanos();
      while (events.isEmpty()) {
        if (failure != null) {
          throw failure;
        }
        if (nanos <= 0) {
          return List.of();
        }
        nanos = changed.awaitNanos(nanos);
      }
      List<BinlogEvent> taken = events;
      events = new ArrayList<>();
      bytes = 0;
      changed.signalAll();
      return taken;
    } finally {
      lock.unlock();
    }
  }

  /** Waits until no more fits, or for this long. */
  public void awaitFull(Duration wait) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      for (long nanos = wait.toNanos(); nanos > 0 && bytes < CAPACITY; ) {
        nanos = full.awaitNanos(nanos);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Ends the queue, unless it has ended. */
  public void fail(FeedException cause) {
    lock.lock();
    try {
      if (!ended()) {
        failure = cause;
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  public void close() {
    fail(new FeedException(FeedException.Kind.UNAVAILABLE, "The feed was closed.", null));
  }

  public boolean ended() {
    return failure != null;
  }
}
