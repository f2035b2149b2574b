package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.sluice.bridge.sequence.Candidate;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.database.store.Verdicts;
import dev.sluice.planning.Planner;
import dev.sluice.planning.source.SchemaSnapshot;
import dev.sluice.planning.source.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Plans the tables that are in doubt, and stops those that cannot be planned or written. A changed
 * plan waits until the binlog has been read up to its schema, which shows what was renamed, and
 * until the target has taken all that was published under the plan before.
 */
public final class SchemaKeeper implements Worker {

  private static final Duration TICK = Duration.ofSeconds(1);

  /** Doubts that come in a burst, as from a migration, are answered together. */
  private static final Duration REST = Duration.ofMillis(100);

  private static final Duration RETRY = Duration.ofSeconds(3);

  /** A stopped table is tried again at a time, or at once on a new doubt such as DDL. */
  private record Retry(Instant at, long columnDoubts) {}

  /** A source as it was read, the binlog's end after that, and what had been published by then. */
  private record Reading(long columnDoubts, SourceTable source, Goal end, List<Mark> published) {}

  private final String pipeline;
  private final Sequencer sequencer;
  private final Health health;
  private final Servers servers;
  private final Planner planner;
  private final Map<TableTrack, Retry> retries = new HashMap<>();
  private final Map<TableTrack, Reading> waiting = new HashMap<>();

  /** Tables stopped by a failed write, which only a reconcile without another can show mended. */
  private final Set<TableTrack> faulted = new HashSet<>();

  public SchemaKeeper(Pipeline pipeline, Sequencer sequencer, Servers servers, Health health) {
    this.pipeline = pipeline.name();
    this.health = health;
    this.sequencer = sequencer;
    this.servers = servers;
    this.planner = new Planner(pipeline, servers.source(), servers.store());
  }

  /**
   * Plans every table, before the binlog is opened.
   *
   * @param refuseNew whether a table that has never run refuses the start, instead of stopping
   */
  public void planAll(boolean refuseNew) throws InterruptedException {
    followTargets();
    BinlogPosition end = Goal.endOf(servers.source()).position();
    for (TableTrack table : sequencer.entries()) {
      Optional<Plan> previous = planner.previous(table.entry());
      previous.ifPresentOrElse(table::recall, () -> table.beginAt(end));
      if (table.needsPlan() && !plan(table) && refuseNew && previous.isEmpty()) {
        throw new Refusal(List.of(new Problem(table.entry().line(), table.stopReason(), "")));
      }
    }
    // A table that was found wrong while no bridge ran may only have been behind. A reconcile
    // tells.
    Set<String> wrong =
        servers.store().verdicts().orElseThrow().all().stream()
            .map(Verdicts.Row::target)
            .collect(toSet());
    for (TableTrack table : sequencer.entries()) {
      if (wrong.contains(table.target())) {
        sequencer.doubtRows(table);
      }
    }
  }

  @Override
  public void run() throws InterruptedException {

    while (true) {
      long seen = sequencer.signal().count();
      followTargets();

      for (TableTrack table : sequencer.entries()) {
        Retry retry = retries.get(table);
        if (!table.needsPlan()) {
          waiting.remove(table);
        } else if ((retry == null
            || retry.columnDoubts != table.columnDoubts()
            || Instant.now().isAfter(retry.at))) {
          plan(table);
        }
      }
      Thread.sleep(REST.toMillis());
      if (waiting.isEmpty()) {
        sequencer.signal().awaitAfter(seen, TICK);
      }
    }
  }

  /** Returns false if the table is stopped. */
  private boolean plan(TableTrack table) throws InterruptedException {
    try {
      Reading reading = waiting.get(table);
      if (reading == null || reading.columnDoubts != table.columnDoubts()) {
        reading = read(table);
        waiting.put(table, reading);
        if (!isChanged(table, reading.source)) {
          prepare(table, reading);
          return true;
        }
      }
      if (sequencer.hasReadFor(table, reading.end)
          && Backlog.between(reading.published, servers.store().checkpoints().all(pipeline)) == 0) {
        prepare(table, reading);
      }
      return true;
    } catch (Refusal e) {
      faulted.remove(table);
      stop(table, String.valueOf(e.getMessage()));
    } catch (DatabaseException e) {
      if (table.entry().readsTopic() && !e.connectionLost()) {
        servers.store().session().execute("ROLLBACK");
        stop(
            table,
            "Its rows cannot be written: " + e.getMessage() + ". The messages wait in the topic.");
        return false;
      }
      if (!e.missingOrDenied()) {
        throw e;
      }
      stop(
          table,
          "Its tables cannot be read: " + e.getMessage() + ". Restore them, or their grants.");
    }
    return false;
  }

  private Reading read(TableTrack table) throws InterruptedException {
    long doubts = table.columnDoubts();
    SourceTable source = planner.read(table.entry());
    Goal end = Goal.endOf(servers.source());
    sequencer.watchParents(table, source.parents());
    return new Reading(doubts, source, end, sequencer.published());
  }

  /**
   * A table that is new, or goes on from where it was under its last plan, need not wait. Nor need
   * a JSON topic whose target is gone.
   */
  private boolean isChanged(TableTrack table, SourceTable source) {
    Plan previous = planner.previous(table.entry()).orElse(null);
    if (previous == null || !previous.name().equals(table.target())) {
      return false;
    }
    if (table.entry().readsTopic()
        && new Catalog(servers.store().session()).table(table.entry().to()).isEmpty()) {
      return false;
    }
    return !table.canResume(previous)
        || !previous.source().equals(source.schema())
        || !planner.propose(table.entry(), source, table.seenDdl()).statements().isEmpty();
  }

  private void prepare(TableTrack table, Reading reading) throws InterruptedException {
    SeenDdl ddl = table.seenDdl();
    if (table.columnDoubts() != reading.columnDoubts) {
      return;
    }
    Plan plan = planner.prepare(table.entry(), reading.source, ddl);
    Store store = servers.store();
    boolean empty =
        table.isFresh()
            && !plan.keyless()
            && !table.entry().readsTopic()
            && TableReader.isEmpty(store.session(), plan);
    if (empty) {
      store.rejects().clear(table.target());
      store.verdicts().orElseThrow().acquit(table.target());
    }
    if (!table.canResume(plan)) {
      // A copy or a reconcile follows, and makes up for what the writers discarded.
      store.targetStates().setFault(table.target(), null);
    }
    waiting.remove(table);
    sequencer.offer(
        table,
        reading.columnDoubts,
        new Candidate(plan, reading.end, ddl, empty),
        !faulted.remove(table));
  }

  private void stop(TableTrack table, String reason) throws InterruptedException {
    waiting.remove(table);
    if (!reason.equals(table.stopReason())) {
      health.noteFault(table.target() + " is stopped: " + reason);
    }
    sequencer.stop(table, reason);
    retries.put(table, new Retry(Instant.now().plus(RETRY), table.columnDoubts()));
  }

  /** Takes up what writers and users have noted in the sluice database. */
  private void followTargets() throws InterruptedException {
    Map<String, TargetStates.Row> rows =
        Maps.uniqueIndex(servers.store().targetStates().all(), TargetStates.Row::target);
    for (TableTrack table : sequencer.entries()) {
      TargetStates.Row row = rows.get(table.target());
      boolean paused = row != null && row.paused();
      if (paused != table.isPaused()) {
        sequencer.setPaused(table, paused);
      }
      String fault = row == null || paused ? null : row.fault();
      if (fault == null
          || (table.needsPlan() && (retries.containsKey(table) || waiting.containsKey(table)))) {
        continue;
      }
      Publication publication = table.publication();
      if (publication != null
          && !new SchemaSnapshot(List.of(publication.plan()), servers)
              .fits(table.entry(), publication.plan())) {
        // The rows were made for the table as it was, which says nothing against it as it is.
        sequencer.doubtColumns(table);
      } else {
        faulted.add(table);
        stop(
            table,
            "The target refuses every row: "
                + fault
                + ". Mend the target table or its grants; the table then resumes by itself.");
      }
    }
  }
}
