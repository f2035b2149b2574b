package dev.sluice.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.binlog.FeedException;
import dev.sluice.bridge.sequence.Disk;
import dev.sluice.bridge.sequence.SavedState;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.sequence.StatementWrites;
import dev.sluice.bridge.sequence.Surroundings;
import dev.sluice.bridge.work.Auditor;
import dev.sluice.bridge.work.Budget;
import dev.sluice.bridge.work.Connections;
import dev.sluice.bridge.work.Health;
import dev.sluice.bridge.work.LineupWatch;
import dev.sluice.bridge.work.Monitor;
import dev.sluice.bridge.work.Refresher;
import dev.sluice.bridge.work.RejectRetrier;
import dev.sluice.bridge.work.RequestDesk;
import dev.sluice.bridge.work.Scanner;
import dev.sluice.bridge.work.SchemaKeeper;
import dev.sluice.bridge.work.SilenceWatch;
import dev.sluice.bridge.work.SourceWatch;
import dev.sluice.bridge.work.StraySweeper;
import dev.sluice.bridge.work.TableWatch;
import dev.sluice.bridge.work.Trimmer;
import dev.sluice.bridge.work.ViewKeeper;
import dev.sluice.bridge.work.ViewLeftovers;
import dev.sluice.bridge.work.Workshop;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.TextHashes;
import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.lanes.Appender;
import dev.sluice.lanes.HangingTransactions;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import dev.sluice.planning.Collations;
import dev.sluice.planning.admission.Upgrade;
import dev.sluice.planning.check.Lineup;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bridge from one set of connections to the first fault. It starts from what Kafka holds. */
final class BridgeSession implements AutoCloseable {

  private final Lineup lineup;
  private final KafkaClients clients;
  private final @Nullable Appender appender;
  private final TextHashes textHashes;
  private final Topics topics;
  private final Health health;
  private final Disk disk;
  private final Retention retention;
  private final StatementWrites writes;
  private final AtomicReference<Instant> auditDue = new AtomicReference<>(Instant.MAX);
  private final AtomicReference<@Nullable BinlogPosition> reopenedAt = new AtomicReference<>();

  /** Why the saved position is no longer in the source's binlog, until a new one is saved. */
  private volatile String lostHistory = "";

  private volatile boolean wasReady;

  BridgeSession(Lineup lineup, KafkaClients clients, Disk disk, Health health) {
    this.disk = disk;
    this.retention = disk.fit(lineup.get().retention());
    this.writes = new StatementWrites(lineup.get().harmless());
    this.lineup = lineup;
    this.clients = clients;
    this.appender = lineup.get().kafka() == null ? clients.appender() : null;
    this.textHashes = new Collations(Session.probe(lineup.get().source()));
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
    try (Servers planning = Connections.open(pipeline);
        Connections connections = new Connections(pipeline);
        Budget budget = new Budget(pipeline.source(), () -> lineup.get().scans());
        Session source = Session.open(pipeline.source());
        LogReader kafka = new LogReader(clients);
        LanePublisher publisher =
            new LanePublisher(
                clients.producer(topics.transactionalId()), appender, topics, pipeline.lanes())) {
      pipeline = lineup.takeOver(planning);
      new TopicSetup(kafka.admin()).create(topics, pipeline.lanes(), retention);
      publisher.fence();
      HangingTransactions.abort(kafka.admin(), topics, pipeline.lanes());
      upgrade(new Upgrade(pipeline, planning.store()), kafka);
      List<String> identities = Monitor.identities(source, planning.store());
      SavedState saved =
          new Recovery(pipeline, kafka, publisher, planning, health).load(lostHistory);
      if (saved.bridge().spreadsText()) {
        publisher.hashTextBy(textHashes);
      }
      Sequencer sequencer =
          new Sequencer(
              pipeline.tables(),
              saved,
              retention,
              writes,
              Surroundings.real(source, publisher, disk));
      sequencer.commit();
      lostHistory = "";
      Workshop shop = new Workshop(lineup, sequencer, connections, budget);
      ViewLeftovers.retire(pipeline, planning.store());
      ViewKeeper views = new ViewKeeper(shop, health);
      SchemaKeeper keeper = new SchemaKeeper(shop, planning, health);
      keeper.planAll(!wasReady);

      try (Pump pump = new Pump(pipeline, sequencer, health);
          Crew crew = new Crew()) {
        pump.turn();
        TopicReaders readers = new TopicReaders(shop, clients, crew);
        readers.start();
        health.connected(
            () -> Stream.concat(readers.reports().stream(), views.reports().stream()).toList(),
            Edition.of(pipeline));
        ready.run();
        crew.start("binlog", pump);
        crew.start("schemas", keeper);
        crew.start("views", views);
        crew.start("lineup", new LineupWatch(lineup, sequencer, health, readers::start));
        startWorkers(shop, crew, kafka, identities);
        wasReady = true;
        throw crew.awaitFailure();
      } finally {
        sequencer.halt();
      }
    } catch (FeedException e) {
      if (e.kind() != FeedException.Kind.HISTORY_LOST) {
        throw e;
      }
      lostHistory = String.valueOf(e.getMessage());
      throw new StartOver("the binlog's history is lost");
    }
  }

  @Override
  public void close() {
    if (appender != null) {
      appender.close();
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

  private void startWorkers(Workshop shop, Crew crew, LogReader kafka, List<String> identities) {
    Pipeline pipeline = shop.pipeline();
    Sequencer sequencer = shop.sequencer();

    crew.start("tables", new TableWatch(pipeline, sequencer));
    crew.start("scan", new Scanner(shop, false));
    crew.start("keyless", new Scanner(shop, true));
    crew.start("refresh", new Refresher(shop));
    crew.start("strays", new StraySweeper(shop));
    crew.start("rejects", new RejectRetrier(shop));
    crew.start("requests", new RequestDesk(shop));
    SilenceWatch silence = new SilenceWatch(pipeline, sequencer, health);
    if (pipeline.canal() instanceof CanalAccess.Topics || !sequencer.head().seesEverything()) {
      crew.start("silence", silence);
    }
    SourceWatch source = new SourceWatch(lineup, sequencer);
    crew.start("source", source);
    Trimmer trimmer = new Trimmer(pipeline, retention, sequencer, clients);
    crew.start("trim", trimmer);
    health.takeNotesFrom(
        List.of(() -> lineup.get().notes(), source::notes, writes::notes, trimmer::notes));
    crew.start(
        "monitor",
        new Monitor(pipeline, sequencer, kafka, health, source, silence, identities, reopenedAt));
    AuditSchedule audit = pipeline.audit();
    if (audit != null) {
      auditDue.compareAndSet(Instant.MAX, Instant.now().plus(audit.firstAfter()));
      crew.start("audit", new Auditor(shop, audit, auditDue));
    }
  }
}
