package dev.sluice.binlog.dump;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogFeed;
import java.time.Duration;
import java.util.List;

/** An exact feed whose own thread reads ahead into a bounded queue. */
public abstract class ReadAheadFeed implements BinlogFeed {
  protected final EventQueue queue = new EventQueue();

  /** Starts that thread, which must run until the queue ends, or end it with a failure. */
  protected static void startReading(String name, Runnable reading) {
    Thread reader = new Thread(reading, name);
    reader.setDaemon(true);
    reader.start();
  }

  /** Frees the thread if it waits on the network. */
  protected abstract void disconnect();

  @Override
  public final List<BinlogEvent> poll(Duration wait) throws InterruptedException {
    return queue.take(wait);
  }

  @Override
  public final void gather(Duration time) throws InterruptedException {
    queue.awaitFull(time);
  }

  /** Does nothing, since the caller gives the resume position each time it opens a feed. */
  @Override
  public final void acknowledge() {}

  @Override
  public final boolean reportsEverything() {
    return true;
  }

  @Override
  public final void close() {
    queue.close();
    disconnect();
  }
}
