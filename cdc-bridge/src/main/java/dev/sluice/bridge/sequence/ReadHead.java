package dev.sluice.bridge.sequence;

import com.google.common.collect.Lists;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.core.position.BinlogPosition;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How far the binlog has been read and published. Any thread may ask. */
public final class ReadHead {
  /** A stock Canal is silent about other tables, so this much silence counts as the end. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  private volatile @Nullable BinlogPosition position;
  private volatile long lastEventNanos = System.nanoTime();
  private volatile long lastEmptyPollNanos = lastEventNanos;
  private volatile boolean exact = true;

  public @Nullable BinlogPosition position() {
    return position;
  }

  public boolean reached(Goal goal) {
    BinlogPosition at = position;
    return (at != null && at.reached(goal.position()))
        || (!exact
            && lastEmptyPollNanos - Math.max(goal.setAtNanos(), lastEventNanos) > QUIET_NANOS);
  }

  public void await(Goal goal) throws InterruptedException {
    while (!reached(goal)) {
      Thread.sleep(5);
    }
  }

  /** Whether nothing has come since the goal was set, though the binlog had more. */
  public boolean silentSince(Goal goal) {
    BinlogPosition at = position;
    return lastEventNanos - goal.setAtNanos() < 0 && (at == null || !at.reached(goal.position()));
  }

  /** Whether the feed is being polled and is empty, as opposed to the bridge being held up. */
  public boolean isStarved() {
    return System.nanoTime() - lastEmptyPollNanos < QUIET_NANOS;
  }

  public boolean seesEverything() {
    return exact;
  }

  void missesOtherTables() {
    exact = false;
  }

  void polled(List<BinlogEvent> events) {
    for (BinlogEvent event : Lists.reverse(events)) {
      if (event instanceof BinlogEvent.Boundary last) {
        position = last.point().position();
        break;
      }
    }
    if (events.isEmpty()) {
      lastEmptyPollNanos = System.nanoTime();
    } else {
      lastEventNanos = System.nanoTime();
    }
  }
}
