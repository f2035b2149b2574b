package dev.sluice.bridge.jsontopic;

import dev.sluice.bridge.work.Worker;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.planning.Planner;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one entry's topic flowing into its target. A fault stops only this entry, and loses
 * nothing.
 */
public final class JsonTopicFollower implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(JsonTopicFollower.class);
  private static final Duration RETRY = Duration.ofSeconds(3);
  private static final Duration LOOK_AROUND = Duration.ofSeconds(3);

  private final Pipeline pipeline;
  private final TableEntry entry;
  private final Origin.Topic topic;
  private final KafkaClients clients;
  private final CountDownLatch tried = new CountDownLatch(1);
  private volatile TableReport report;

  public JsonTopicFollower(
      Pipeline pipeline, TableEntry entry, Origin.Topic topic, KafkaClients clients) {
    this.pipeline = pipeline;
    this.entry = entry;
    this.topic = topic;
    this.clients = clients;
    this.report = new TableReport(entry.name(), entry.from(), TableReport.State.SETTLING, "", 0);
  }

  public TableReport report() {
    return report;
  }

  /** Returns once its place in the topic is fixed, or it has said why not. */
  public void awaitStart() throws InterruptedException {
    tried.await();
  }

  @Override
  public void run() throws InterruptedException {
    try {
      while (true) {
        try (Servers servers = Servers.connect(pipeline)) {
          follow(servers);
        } catch (UnknownTopicOrPartitionException e) {
          stop("Kafka has no topic " + topic.name() + ". Create it, or mend the name.");
        } catch (KafkaException e) {
          stop("Kafka failed: " + KafkaClients.describe(e));
        } catch (Refusal e) {
          stop(String.valueOf(e.getMessage()));
        } catch (DatabaseException e) {
          stop(
              "Its rows cannot be written: "
                  + e.getMessage()
                  + ". The messages wait in the topic.");
        }
      }
    } finally {
      tried.countDown();
    }
  }

  private void follow(Servers servers) throws InterruptedException {
    Store store = servers.store();
    while (store.targetStates().isPaused(entry.name())) {
      set(TableReport.State.PAUSED, "");
      Thread.sleep(1_000);
    }
    Planner planner = new Planner(pipeline, servers.source(), store);
    if (planner.propose(entry).present() == null) {
      // A target that is made anew starts as a new entry would.
      store.offsets().forget(entry.name());
      store.rejects().clear(entry.name());
    }
    Plan plan = planner.prepare(entry);
    try (TopicPass pass = new TopicPass(pipeline.name(), topic, plan, store, clients)) {
      pass.begin();
      do {
        Instant due = Instant.now().plus(LOOK_AROUND);
        while (Instant.now().isBefore(due)) {
          pass.poll();
          long behind = pass.messagesBehind();
          set(
              TableReport.State.LIVE,
              behind == 0 ? "" : String.format(Locale.ROOT, "%,d message(s) behind", behind));
        }
      } while (!pass.isOutdated()
          && !store.targetStates().isPaused(entry.name())
          && new Catalog(store.session()).table(entry.to()).equals(Optional.of(plan.target())));
    }
  }

  private void stop(String reason) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!reason.equals(report.detail())) {
      LOG.warn("{} is stopped: {}", entry.name(), reason);
    }
    set(TableReport.State.STOPPED, reason);
    Thread.sleep(RETRY.toMillis());
  }

  private void set(TableReport.State state, String detail) {
    report = new TableReport(entry.name(), entry.from(), state, detail, 0);
    tried.countDown();
  }
}
