package dev.sluice.binlog.client;

import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.dump.ReadAheadFeed;
import dev.sluice.binlog.wire.FeedEntries;
import java.io.IOException;
import java.time.Duration;

/** A feed from Sluice's Canal server. Batches are acknowledged as they arrive. */
final class ServerFeed extends ReadAheadFeed {
  /** The server sends an entry every second. */
  private static final Duration SILENCE = Duration.ofSeconds(10);

  private final CanalLink link;

  private ServerFeed(CanalLink link) {
    this.link = link;
  }

  /** The first batch is a heartbeat, or the reason that the server could not open the binlog. */
  static BinlogFeed start(CanalLink link, CanalLink.Batch first) {
    ServerFeed feed = new ServerFeed(link);
    feed.accept(first);
    startReading("canal-client", feed::fetch);
    return feed;
  }

  @Override
  protected void disconnect() {
    link.close();
  }

  private void fetch() {
    try (link) {
      while (!queue.ended()) {
        accept(link.get(1, SILENCE));
      }
    } catch (RuntimeException | Error e) {
      queue.fail(e instanceof FeedException failure ? failure : link.unavailable(e));
    }
  }

  private void accept(CanalLink.Batch batch) {
    try {
      if (batch.entries().isEmpty()) {
        throw new IOException("its heartbeats have stopped");
      }
      link.acknowledge(batch.id());
      for (Entry entry : batch.entries()) {
        FeedEntries.open(entry).forEach(queue::put);
      }
    } catch (IOException e) {
      throw link.unavailable(e);
    }
  }
}
