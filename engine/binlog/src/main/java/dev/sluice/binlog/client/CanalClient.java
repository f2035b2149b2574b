package dev.sluice.binlog.client;

import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.wire.FeedEntries;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Subscribes to a Canal server, and finds out which kind it is. */
public final class CanalClient {
  private CanalClient() {}

  /** Recognises Sluice's server by the entry that it queues before it confirms a subscription. */
  public static BinlogFeed open(
      CanalAccess.Server access, ResumePoint from, Set<TableName> watched) {
    Subscription subscription = new Subscription(from, watched);
    CanalLink link = new CanalLink(access);
    try {
      link.subscribe(subscription.filter());
      CanalLink.Batch first = link.get(1, Duration.ZERO);
      List<Entry> entries = first.entries();
      if (!entries.isEmpty() && FeedEntries.recognises(entries.get(0))) {
        return ServerFeed.start(link, first);
      }
      link.rollBack();
      return new StockFeed(link, subscription);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }
}
