package dev.sluice.binlog;

import java.time.Duration;
import java.util.List;

/** The changes to some tables, in binlog order. One thread uses a feed; any thread may close it. */
public interface BinlogFeed extends AutoCloseable {
  /**
   * Returns what is there, a few megabytes at most unless one row is larger, and waits only when
   * nothing is.
   *
   * @throws FeedException when the feed is broken; it is never merely silent
   */
  List<BinlogEvent> poll(Duration wait) throws InterruptedException;

  /** Lets events gather for this long, or until no more fit. Only a feed that reads ahead can. */
  default void gather(Duration time) throws InterruptedException {}

  /** Says that all polled events are stored safely. */
  void acknowledge();

  /**
   * Whether the feed accounts for all since the place it was asked to start from, by rows or by
   * doubts, and reports a boundary for everything in the binlog, other tables' transactions
   * included. A stock Canal server does neither.
   */
  boolean reportsEverything();

  @Override
  void close();
}
