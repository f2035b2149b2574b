package dev.sluice.binlog.server;

import com.alibaba.otter.canal.instance.core.AbstractCanalInstance;
import com.alibaba.otter.canal.meta.MemoryMetaManager;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.ClientIdentity;
import com.alibaba.otter.canal.protocol.position.LogIdentity;
import com.alibaba.otter.canal.store.memory.MemoryEventStoreWithBuffer;
import com.alibaba.otter.canal.store.model.Event;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.dump.DumpFeed;
import dev.sluice.binlog.wire.FeedEntries;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.core.pipeline.Account;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Canal instance that serves one connection, from the position in its subscription. It has its
 * own parser and store, so no other client can touch its batches.
 */
final class FeedInstance extends AbstractCanalInstance {
  private static final Logger LOG = LoggerFactory.getLogger(FeedInstance.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** One entry being sent and one ready. A longer queue would only make each entry smaller. */
  private static final int STORED_ENTRIES = 2;

  private final Account source;
  private volatile @Nullable Thread pump;
  private boolean subscribed;

  FeedInstance(String destination, Account source) {
    this.destination = destination;
    this.source = source;
    MemoryEventStoreWithBuffer store = new MemoryEventStoreWithBuffer();
    store.setBufferSize(STORED_ENTRIES);
    this.eventStore = store;
    this.metaManager = new MemoryMetaManager();
  }

  @Override
  public void start() {
    metaManager.start();
    eventStore.start();
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    Thread started = pump;
    if (started != null) {
      started.interrupt();
    }
  }

  /** Queues a first entry before it returns, by which the client recognises Sluice's server. */
  @Override
  public boolean subscribeChange(ClientIdentity client) {
    if (subscribed) {
      throw new IllegalStateException("A connection subscribes once.");
    }
    Subscription subscription =
        Subscription.parse(client.getFilter())
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "This instance serves Sluice's bridge. For other clients, set"
                            + " canal.instance.parser = stock."));
    subscribed = true;
    try {
      BinlogFeed feed = DumpFeed.open(source, subscription.from(), subscription.watched());
      LOG.info("A client reads {} from {}.", destination, subscription.from().position());
      eventStore.tryPut(stored(FeedEntries.of(List.of())));
      Thread started = new Thread(() -> pump(feed), "canal-" + destination);
      started.setDaemon(true);
      pump = started;
      started.start();
    } catch (FeedException failure) {
      eventStore.tryPut(report(failure));
    }
    return true;
  }

  private void pump(BinlogFeed feed) {
    try (feed) {
      try {
        while (running) {
          eventStore.put(stored(FeedEntries.of(feed.poll(HEARTBEAT))));
        }
      } catch (FeedException failure) {
        eventStore.put(report(failure));
      }
    } catch (InterruptedException stopped) {
      LOG.info("A client of {} has left.", destination);
    }
  }

  private static Event report(FeedException failure) {
    LOG.warn("{}", failure.getMessage());
    return stored(FeedEntries.of(failure));
  }

  private static Event stored(Entry entry) {
    return new Event(new LogIdentity(), entry);
  }
}
