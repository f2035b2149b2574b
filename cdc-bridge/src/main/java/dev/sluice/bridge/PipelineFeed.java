package dev.sluice.bridge;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.client.CanalClient;
import dev.sluice.binlog.dump.DumpFeed;
import dev.sluice.bridge.canaltopic.CanalTopicFeed;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.util.Set;
import java.util.function.Consumer;

/** Chooses the feed that a pipeline file names. */
final class PipelineFeed {
  private PipelineFeed() {}

  /**
   * Opens it.
   *
   * @param faults told of each fault that the feed passes over
   */
  static BinlogFeed open(
      Pipeline pipeline, ResumePoint from, Set<TableName> watched, Consumer<String> faults) {
    CanalAccess canal = pipeline.canal();
    if (canal instanceof CanalAccess.Topics topics) {
      return CanalTopicFeed.open(pipeline, topics, from.position(), watched, faults);
    }
    return canal instanceof CanalAccess.Server server
        ? CanalClient.open(server, from, watched)
        : DumpFeed.open(pipeline.source(), from, watched);
  }
}
