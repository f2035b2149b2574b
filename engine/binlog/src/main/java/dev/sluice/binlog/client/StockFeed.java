package dev.sluice.binlog.client;

import com.google.common.collect.Comparators;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.wire.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A feed from a stock Canal server, which starts at its own cursor and moves it when told. */
final class StockFeed implements BinlogFeed {
  /** Entries or kilobytes, by the server's batch mode. */
  private static final int BATCH_SIZE = 1000;

  /** The server holds a small entry until the wait is over. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(50);

  private final CanalLink link;
  private final StockEntries entries;
  private final List<BinlogEvent> pending = new ArrayList<>();
  private final List<Long> unacknowledged = new ArrayList<>();

  StockFeed(CanalLink link, Subscription subscription) {
    this.link = link;
    this.entries = new StockEntries(subscription.watched(), pending::add);
    pending.add(new BinlogEvent.Boundary(subscription.from(), System.currentTimeMillis()));
  }

  @Override
  public List<BinlogEvent> poll(Duration wait) throws InterruptedException {
    long deadline = System.nanoTime() + wait.toNanos();
    fetch(BATCH_SIZE, Duration.ZERO);
    while (pending.isEmpty() && deadline - System.nanoTime() > 0) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      fetch(1, Comparators.min(LONGEST_WAIT, Duration.ofNanos(deadline - System.nanoTime())));
    }
    List<BinlogEvent> polled = List.copyOf(pending);
    pending.clear();
    return polled;
  }

  @Override
  public void acknowledge() {
    unacknowledged.forEach(link::acknowledge);
    unacknowledged.clear();
  }

  @Override
  public boolean reportsEverything() {
    return false;
  }

  @Override
  public void close() {
    link.close();
  }

  /**
   * Acknowledges a batch at once if it gives the caller nothing to store and no earlier one is
   * waiting.
   */
  private void fetch(int size, Duration wait) {
    CanalLink.Batch batch = link.get(size, wait);
    if (batch.entries().isEmpty()) {
      return;
    }
    batch.entries().forEach(entries::accept);
    if (pending.isEmpty() && unacknowledged.isEmpty()) {
      link.acknowledge(batch.id());
    } else {
      unacknowledged.add(batch.id());
    }
  }
}
