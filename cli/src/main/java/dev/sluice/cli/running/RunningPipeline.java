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

/** The whole pipeline in this process: the bridge, a Storm worker and, if need be, a broker. */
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

    // The native libraries of Kafka's codecs are unpacked to a new file at each start.
    System.setProperty("java.io.tmpdir", dataDir.tmp().toString());
    KafkaAccess outside = pipeline.kafka();
    CompletableFuture<KafkaAccess> broker =
        outside != null
            ? CompletableFuture.completedFuture(outside)
            : CompletableFuture.supplyAsync(() -> keep(EmbeddedBroker.start(dataDir)).access());
    KafkaAccess kafka;
    try {
      web = Http.serve(lineup, dataDir);
      if (web != null) {
        keep(web);
      }
    } finally {
      kafka = joined(broker);
    }
    // The spout looks for its topic only every few seconds, so the topic comes first.
    Bridge.createTopics(pipeline, kafka);
    CompletableFuture<LocalStorm> storm =
        CompletableFuture.supplyAsync(
            () ->
                keep(
                    LocalStorm.start(
                        dataDir,
                        SluiceTopology.name(pipeline),
                        SluiceTopology.conf(1),
                        SluiceTopology.build(
                            Wiring.inProcess(lineup, kafka), pipeline.lanes(), 1))));
    try {
      keep(Bridge.start(lineup, kafka));
    } finally {
      joined(storm);
    }
  }

  @CanIgnoreReturnValue
  private static <T> T joined(CompletableFuture<T> starting) throws InterruptedException {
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
