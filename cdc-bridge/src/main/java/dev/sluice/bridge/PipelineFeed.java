package dev.sluice.bridge;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.Feeds;
import dev.sluice.bridge.topic.TopicFeed;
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
      return TopicFeed.open(pipeline, topics, from.position(), watched, faults);
    }
    return canal instanceof CanalAccess.Server server
        ? Feeds.fromServer(server, from, watched)
        : Feeds.inProcess(pipeline.source(), from, watched);
  }
}
