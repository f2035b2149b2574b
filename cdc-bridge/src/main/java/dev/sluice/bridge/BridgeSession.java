package dev.sluice.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.bridge.messages.TopicFollower;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.sequence.StreamState;
import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.bridge.work.Auditor;
import dev.sluice.bridge.work.Copier;
import dev.sluice.bridge.work.Health;
import dev.sluice.bridge.work.LineupWatch;
import dev.sluice.bridge.work.Monitor;
import dev.sluice.bridge.work.Reconciler;
import dev.sluice.bridge.work.RejectRetrier;
import dev.sluice.bridge.work.RequestDesk;
import dev.sluice.bridge.work.SchemaKeeper;
import dev.sluice.bridge.work.SilenceWatch;
import dev.sluice.bridge.work.SourceWatch;
import dev.sluice.bridge.work.StraySweeper;
import dev.sluice.bridge.work.StreamFit;
import dev.sluice.bridge.work.TableWatch;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.lanes.HangingTransactions;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.Topics;
import dev.sluice.planning.Lineup;
import dev.sluice.planning.Servers;
import dev.sluice.planning.Upgrade;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bridge from one set of connections to the first fault. It starts from what Kafka holds. */
final class BridgeSession {
  private static final Logger LOG = LoggerFactory.getLogger(BridgeSession.class);
  private static final Duration POLL = Duration.ofMillis(200);

  private final Lineup lineup;
  private final KafkaClients clients;
  private final Topics topics;
  private final Health health;
  private final AtomicReference<Instant> auditDue = new AtomicReference<>(Instant.MAX);
  private final AtomicReference<@Nullable BinlogPosition> reopenedAt = new AtomicReference<>();

  /** Set when the saved position is no longer in the source's binlog, until a new one is saved. */
  private volatile boolean historyLost;

  private volatile boolean wasReady;

  BridgeSession(Lineup lineup, KafkaClients clients, Health health) {
    this.lineup = lineup;
    this.clients = clients;
    this.topics = new Topics(lineup.get().name());
    this.health = health;
  }

  /**
   * Runs until a fault, which it throws.
   *
   * @param ready called once no later commit of the source can be missed
   */
  void run(Runnable ready) throws InterruptedException {
    Pipeline pipeline = lineup.get();
    try (Servers planning = Servers.connect(pipeline);
        Session source = Session.open(pipeline.source());
        LogReader kafka = new LogReader(clients);
        LanePublisher publisher = new LanePublisher(clients, topics, pipeline.lanes())) {
      topics.create(kafka.admin(), pipeline.lanes());
      publisher.fence();
      HangingTransactions.abort(kafka.admin(), topics, pipeline.lanes());
      upgrade(new Upgrade(pipeline, planning.store()), kafka);
      SavedState saved = load(pipeline, kafka, planning);
      Sequencer sequencer =
          new Sequencer(pipeline.sourceTables(), saved.stream, saved.tables, publisher, source);
      SchemaKeeper keeper = new SchemaKeeper(pipeline, sequencer, planning, health);
      keeper.planAll(!wasReady);
      historyLost = false;
      try (BinlogFeed feed =
              PipelineFeed.open(
                  pipeline, saved.stream.resume(), sequencer.watch(), health::noteFault);
          Crew crew = new Crew()) {
        if (!feed.exact()) {
          sequencer.distrustFeed();
        }
        pump(feed, sequencer);
        List<Supplier<TableReport>> reports = followTopics(pipeline, crew);
        sequencer.tables().forEach(table -> reports.add(table::report));
        health.connected(reports);
        ready.run();
        crew.start(
            "binlog",
            () -> {
              while (true) {
                pump(feed, sequencer);
              }
            });
        crew.start("schemas", keeper);
        startWorkers(pipeline, crew, sequencer, kafka);
        wasReady = true;
        throw crew.awaitFailure();
      } finally {
        sequencer.halt();
      }
    } catch (FeedException e) {
      if (e.kind() != FeedException.Kind.HISTORY_LOST) {
        throw e;
      }
      historyLost = true;
      health.setTrouble(
          e.getMessage() + " Sluice goes on from the binlog's end, and reconciles every table.");
      throw new StartOver("the binlog's history is lost");
    }
  }

  private void upgrade(Upgrade upgrade, LogReader kafka) throws InterruptedException {
    List<TableEntry> due = upgrade.due();
    if (!due.isEmpty()) {
      List<Plan> earlier =
          kafka.latest(topics.plans()).values().stream()
              .map(json -> StoredJson.read(new String(json, UTF_8), Plan.class))
              .toList();
      due.forEach(entry -> upgrade.run(entry, earlier));
    }
  }

  private record SavedState(StreamState stream, TablesState tables) {}

  private SavedState load(Pipeline pipeline, LogReader kafka, Servers servers)
      throws InterruptedException {
    Map<String, byte[]> stored = kafka.latest(topics.state());
    StreamFit fit = new StreamFit(topics, kafka, servers.store());
    long lastStream = 0;
    TablesState tables = new TablesState(Map.of());
    if (stored.containsKey(StreamState.KEY) && stored.containsKey(TablesState.KEY)) {
      StreamState stream =
          StoredJson.read(new String(stored.get(StreamState.KEY), UTF_8), StreamState.class);
      tables = StoredJson.read(new String(stored.get(TablesState.KEY), UTF_8), TablesState.class);
      Optional<String> misfit =
          stream.marks().size() == pipeline.lanes()
              ? fit.atStart(stream.marks())
              : Optional.of("the number of lanes changed");
      if (misfit.isEmpty() && !historyLost) {
        return new SavedState(stream, tables);
      }
      misfit.ifPresent(
          reason -> LOG.warn("Starting a new stream and reconciling every table: {}.", reason));
      lastStream = stream.marks().get(0).stream();
    }
    // The end is read before any schema, so that no DDL can fall between the two.
    ResumePoint end = new ResumePoint(BinlogStatus.read(servers.source()).end(), "");
    return new SavedState(
        new StreamState(fit.openStream(pipeline.lanes(), lastStream), end), tables.forNewStream());
  }

  private static void pump(BinlogFeed feed, Sequencer sequencer) throws InterruptedException {
    sequencer.accept(feed.poll(POLL));
    feed.acknowledge();
  }

  /** Returns once no later message can be missed. */
  private List<Supplier<TableReport>> followTopics(Pipeline pipeline, Crew crew)
      throws InterruptedException {
    List<Supplier<TableReport>> reports = new ArrayList<>();
    for (TableEntry entry : pipeline.tables()) {
      if (entry.origin() instanceof Origin.Topic topic) {
        TopicFollower follower = new TopicFollower(pipeline, entry, topic, clients);
        crew.start("topic", follower);
        follower.awaitStart();
        reports.add(follower::report);
      }
    }
    return reports;
  }

  private void startWorkers(Pipeline pipeline, Crew crew, Sequencer sequencer, LogReader kafka) {
    crew.start("lineup", new LineupWatch(pipeline, lineup));
    crew.start("tables", new TableWatch(pipeline, sequencer));
    crew.start("copy", new Copier(pipeline, sequencer));
    crew.start("reconcile", new Reconciler(pipeline, sequencer));
    crew.start("strays", new StraySweeper(pipeline, sequencer));
    crew.start("rejects", new RejectRetrier(pipeline, sequencer));
    crew.start("requests", new RequestDesk(pipeline, sequencer));
    SilenceWatch silence = new SilenceWatch(pipeline, sequencer, health);
    if (pipeline.canal() instanceof CanalAccess.Topics || !sequencer.head().isExact()) {
      crew.start("silence", silence);
    }
    SourceWatch source = new SourceWatch(pipeline, sequencer);
    crew.start("source", source);
    crew.start(
        "monitor", new Monitor(pipeline, sequencer, kafka, health, source, silence, reopenedAt));
    AuditSchedule audit = pipeline.audit();
    if (audit != null) {
      auditDue.compareAndSet(Instant.MAX, Instant.now().plus(audit.firstAfter()));
      crew.start("audit", new Auditor(pipeline, audit, sequencer, auditDue));
    }
  }
}
