package dev.sluice.binlog;

import dev.sluice.binlog.client.CanalClient;
import dev.sluice.binlog.dump.DumpFeed;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.util.Set;

/** Opens feeds. Each is connected when it is returned, and belongs to its caller alone. */
public final class Feeds {
  private Feeds() {}

  /**
   * Reads the source's binlog in this process.
   *
   * @throws FeedException unless the source has agreed to send it from that point
   */
  public static BinlogFeed inProcess(Account source, ResumePoint from, Set<TableName> watched) {
    return DumpFeed.open(source, from, watched);
  }

  /**
   * Reads through a Canal server: the one that {@code bin/startup.sh} runs, or a stock one.
   *
   * @throws FeedException if the server refuses, or reports that the source does
   */
  public static BinlogFeed fromServer(
      CanalAccess.Server canal, ResumePoint from, Set<TableName> watched) {
    return CanalClient.open(canal, new Subscription(from, watched));
  }
}
