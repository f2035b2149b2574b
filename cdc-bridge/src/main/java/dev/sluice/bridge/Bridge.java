package dev.sluice.bridge;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sluice.binlog.FeedException;
import dev.sluice.bridge.sequence.Disk;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.work.Health;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import dev.sluice.planning.check.Lineup;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a pipeline's changes from the source into Kafka. Once it has been ready, every fault is
 * answered in one way: drop everything, wait a moment, and start again from the last commit.
 */
public final class Bridge implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final Lineup lineup;
  private final Health health = new Health();
  private final BridgeSession session;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final Crew self = new Crew();

  private Bridge(Lineup lineup, KafkaAccess kafka) {
    this.lineup = lineup;
    this.session = new BridgeSession(lineup, new KafkaClients(kafka), diskOf(lineup.get()), health);
  }

  /**
   * Returns once no later commit of the source can be missed.
   *
   * @throws Refusal if it cannot get that far
   */
  public static Bridge start(Lineup lineup, KafkaAccess kafka) throws InterruptedException {
    Bridge bridge = new Bridge(lineup, kafka);
    bridge.self.start("bridge", bridge::holdLease);
    try {
      bridge.ready.get();
      return bridge;
    } catch (ExecutionException e) {
      bridge.close();
      throw (Refusal) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      bridge.close();
      throw e;
    }
  }

  /** Creates the pipeline's topics, as a bridge does when it starts. */
  public static void createTopics(Pipeline pipeline, KafkaAccess kafka)
      throws InterruptedException {
    try (Admin admin = new KafkaClients(kafka).admin()) {
      new TopicSetup(admin)
          .create(
              new Topics(pipeline.name()),
              pipeline.lanes(),
              diskOf(pipeline).fit(pipeline.retention()));
    } catch (KafkaException e) {
      throw describe(e);
    }
  }

  @Override
  public void close() {
    self.close();
    session.close();
  }

  private static Disk diskOf(Pipeline pipeline) {
    return pipeline.kafka() == null ? Disk.under(pipeline.dataDir()) : Disk.ELSEWHERE;
  }

  private void holdLease() throws InterruptedException {
    while (true) {
      try (Lease lease = Lease.acquire(lineup, health);
          Crew crew = new Crew()) {
        crew.start("lease", lease::keep);
        crew.start("session", () -> runSessions(lease));
        throw crew.awaitFailure();
      } catch (RuntimeException e) {
        recover(e);
      }
    }
  }

  private void runSessions(Lease lease) throws InterruptedException {
    while (true) {
      try {
        session.run(
            () -> {
              lease.report();
              ready.complete(true);
            });
      } catch (RuntimeException e) {
        recover(e);
      }
    }
  }

  private void recover(RuntimeException fault) throws InterruptedException {
    LOG.debug("The bridge starts over", fault);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (fault instanceof StartOver) {
      Thread.sleep(100);
      return;
    }
    Refusal described = describe(fault);
    if (!ready.completeExceptionally(described)) {
      health.setTrouble(described.getMessage() + " Sluice keeps trying.");
    }
    Thread.sleep(RETRY.toMillis());
  }

  private static Refusal describe(RuntimeException fault) {
    if (fault instanceof Refusal refusal) {
      return refusal;
    }
    if (fault instanceof FeedException) {
      return new Refusal(String.valueOf(fault.getMessage()), "");
    }
    Throwable root = Throwables.getRootCause(fault);
    String cause =
        Objects.requireNonNullElse(root.getMessage(), root.toString())
            .lines()
            .findFirst()
            .orElse("");
    if (fault instanceof KafkaException) {
      return new Refusal(
          "Kafka failed: " + KafkaClients.describe(fault),
          "Check that the brokers are up, and the settings under kafka.");
    }
    return fault instanceof DatabaseException
        ? new Refusal(
            "A database failed (" + cause + ").", "Check that the source and the target are up.")
        : new Refusal(
            "The bridge failed: " + root.getClass().getSimpleName() + ": " + cause,
            "SLUICE_LOG=debug shows more.");
  }
}
