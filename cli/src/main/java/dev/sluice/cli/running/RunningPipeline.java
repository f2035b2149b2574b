package dev.sluice.cli.running;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.bridge.Bridge;
import dev.sluice.cli.embedded.DataDir;
import dev.sluice.cli.embedded.EmbeddedBroker;
import dev.sluice.cli.embedded.LocalStorm;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.planning.check.Lineup;
import dev.sluice.topology.SluiceTopology;
import dev.sluice.topology.Wiring;
import dev.sluice.web.WebServer;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The whole pipeline in this process: the bridge, Storm's local mode and, if need be, a broker. */
public final class RunningPipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningPipeline.class);

  /** Closed from the last started to the first. */
  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();

  private @Nullable WebServer web;

  private final Lineup lineup;

  private RunningPipeline(Lineup lineup) {
    this.lineup = lineup;
  }

  /** Returns once no later commit of the source can be missed. */
  public static RunningPipeline start(Pipeline written) throws InterruptedException {
    RunningPipeline running = new RunningPipeline(new Lineup(Preflight.clear(written)));
    try {
      running.startParts(running.pipeline());
      return running;
    } catch (RuntimeException | InterruptedException e) {
      running.close();
      throw e;
    }
  }

  /** With the entries that run now. */
  public Pipeline pipeline() {
    return lineup.get();
  }

  /** Absent where the file turns HTTP off. */
  public @Nullable WebServer web() {
    return web;
  }

  @Override
  public void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.debug("A part did not close cleanly; the next start recovers it", e);
      }
    }
  }

  private void startParts(Pipeline pipeline) throws InterruptedException {
    DataDir dataDir = keep(DataDir.lock(pipeline.dataDir()));

    web = Http.serve(lineup, dataDir);
    if (web != null) {
      keep(web);
    }
    CompletableFuture<LocalStorm> starting =
        CompletableFuture.supplyAsync(() -> LocalStorm.start(dataDir));
    KafkaAccess outside = pipeline.kafka();
    KafkaAccess kafka = outside != null ? outside : keep(EmbeddedBroker.start(dataDir)).access();
    // The spout looks for its topic only every few seconds, so the topic comes first.
    Bridge.createTopics(pipeline, kafka);
    keep(joined(starting))
        .submit(
            SluiceTopology.name(pipeline),
            SluiceTopology.conf(1),
            SluiceTopology.build(Wiring.inProcess(lineup, kafka), pipeline.lanes(), 1));
    keep(Bridge.start(lineup, kafka));
  }

  private static LocalStorm joined(CompletableFuture<LocalStorm> starting)
      throws InterruptedException {
    try {
      return starting.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @CanIgnoreReturnValue
  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }
}
