package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.TargetStates;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.source.SchemaSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Plans the tables that are in doubt, and stops those that cannot be planned or written. A changed
 * plan waits until the binlog has been read up to its schema, which shows what was renamed, and
 * until the target has taken all that was published under the plan before. A target is altered on
 * another thread, since that can take hours.
 */
public final class SchemaKeeper implements Worker {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** Doubts that come in a burst, as from a migration, are answered together. */
  private static final Duration REST = Duration.ofMillis(100);

  private static final Duration RETRY = Duration.ofSeconds(3);
  private static final int ALTERS_AT_ONCE = 4;
  private static final int STEPS_A_COMMIT = 200;

  /** A table is tried again at a time, or at once on a new doubt such as DDL. */
  private record Retry(Instant at, long columnDoubts) {}

  /** A target that is being altered for one of its entries. */
  private record Altering(TableTrack table, Future<?> done) {}

  private interface Attempt {
    void run() throws InterruptedException;
  }

  private final Workshop shop;
  private final Sequencer sequencer;
  private final Health health;
  private final Servers servers;
  private final Planner planner;
  private final PauseWatch pauses;
  private final VerdictWatch verdicts;
  private final Map<TableTrack, Retry> retries = new HashMap<>();
  private final Map<TableTrack, Replanning> waiting = new HashMap<>();
  private final Map<TableName, Altering> altering = new HashMap<>();
  private final ExecutorService alterers = newThreads("sluice-alter-%d");

  /** Tables stopped by a failed write, which only a reconcile without another can show mended. */
  private final Set<TableTrack> faulted = new HashSet<>();

  public SchemaKeeper(Workshop shop, Servers servers, Health health) {
    this.shop = shop;
    this.health = health;
    this.sequencer = shop.sequencer();
    this.servers = servers;
    this.planner = new Planner(shop.lineup(), servers.source(), servers.store());
    this.verdicts = new VerdictWatch(sequencer, servers.store());
    this.pauses = new PauseWatch(shop.pipeline().name(), sequencer, servers.store());
  }

  /**
   * Plans every table, before the binlog is opened.
   *
   * @param refuseNew whether a table that has never run refuses the start, instead of stopping
   */
  public void planAll(boolean refuseNew) throws InterruptedException {
    BinlogPosition end = Goal.endOf(servers.source()).position();
    Set<TableTrack> unplanned = new HashSet<>();
    for (TableTrack table : sequencer.entries()) {
      planner
          .previous(table.entry())
          .ifPresentOrElse(
              plan -> sequencer.recall(table, plan),
              () -> {
                table.beginAt(end);
                unplanned.add(table);
              });
    }
    followTargets();
    planSideBySide(
        sequencer.entries().stream()
            .filter(unplanned::contains)
            .filter(
                table ->
                    table.needsPlan()
                        && !Inspection.isListed(table.entry())
                        && table.entry().descent().droppedFrom() == null)
            .toList());
    for (TableTrack table : sequencer.entries()) {
      if (table.needsPlan()
          && !attempt(table, () -> begin(table))
          && refuseNew
          && unplanned.contains(table)
          && Inspection.isListed(table.entry())) {
        throw new Refusal(List.of(new Problem(table.entry().line(), table.stopReason(), "")));
      }
    }
    verdicts.follow();
  }

  /**
   * Plans the new tables of patterns on several connections, since each mostly waits for the
   * target's disk. A table that fails here still needs a plan, and its next attempt reports why.
   */
  private void planSideBySide(List<TableTrack> tables) throws InterruptedException {
    Queue<TableTrack> left = new ConcurrentLinkedQueue<>(tables);
    Callable<Boolean> job =
        () ->
            shop.connections()
                .use(
                    own -> {
                      Planner ownPlanner = new Planner(shop.lineup(), own.source(), own.store());
                      for (TableTrack table = left.poll(); table != null; table = left.poll()) {
                        try {
                          Replanning.begin(table, sequencer, ownPlanner, own)
                              .finish(sequencer, ownPlanner, own, true);
                        } catch (Refusal | DatabaseException e) {
                          own.store().session().execute("ROLLBACK");
                        }
                      }
                      return true;
                    });
    ExecutorService threads = newThreads("sluice-plan-%d");
    sequencer.commitEvery(STEPS_A_COMMIT);
    try {
      threads.invokeAll(Collections.nCopies(Math.min(ALTERS_AT_ONCE, tables.size()), job));
    } finally {
      threads.shutdownNow();
    }
    sequencer.commitEvery(1);
  }

  private static ExecutorService newThreads(String names) {
    return Executors.newFixedThreadPool(
        ALTERS_AT_ONCE, new ThreadFactoryBuilder().setDaemon(true).setNameFormat(names).build());
  }

  @Override
  public void run() throws InterruptedException {
    try {
      while (true) {
        long seen = sequencer.signal().count();
        followTargets();
        verdicts.follow();
        collectAlters();
        Stream.of(retries.keySet(), waiting.keySet(), faulted)
            .forEach(tables -> tables.removeIf(TableTrack::isRetired));
        for (TableTrack table : sequencer.entries()) {
          Retry retry = retries.get(table);
          if (!table.needsPlan()) {
            waiting.remove(table);
          } else if (!altering.containsKey(table.entry().to())
              && (retry == null
                  || retry.columnDoubts != table.columnDoubts()
                  || Instant.now().isAfter(retry.at))) {
            attempt(table, () -> plan(table));
          }
        }
        Thread.sleep(REST.toMillis());
        if (waiting.isEmpty()) {
          sequencer.signal().awaitAfter(seen, TICK);
        }
      }
    } finally {
      alterers.shutdownNow();
    }
  }

  private void begin(TableTrack table) throws InterruptedException {
    waiting.remove(table);
    Replanning next = Replanning.begin(table, sequencer, planner, servers);
    if (next.mustWait(planner, servers.store())) {
      waiting.put(table, next);
    } else {
      next.finish(sequencer, planner, servers, !faulted.remove(table));
    }
  }

  private void plan(TableTrack table) throws InterruptedException {
    if (!waiting.containsKey(table) || requireNonNull(waiting.get(table)).isVoid()) {
      begin(table);
    }
    Replanning next = waiting.get(table);
    if (next == null
        || !sequencer.hasReadFor(table, next.end())
        || Backlog.between(
                next.published(), servers.store().checkpoints().all(shop.pipeline().name()))
            > 0) {
      return;
    }
    waiting.remove(table);
    if (next.isVoid()) {
      return;
    }
    Proposal proposal = next.propose(planner);
    boolean mended = !faulted.remove(table);
    if (proposal.statements().isEmpty() && proposal.emptied(next.entry()).isEmpty()) {
      next.finish(sequencer, planner, servers, mended);
      return;
    }
    if (!next.keepsRows(proposal.plan())) {
      // Values may be cleared on the way, also if the new plan never comes.
      sequencer.expectScan(table);
    }
    table.setActivity("its target is being altered");
    altering.put(
        table.entry().to(),
        new Altering(
            table,
            alterers.submit(
                () ->
                    shop.connections()
                        .use(
                            own -> {
                              try {
                                next.finish(
                                    sequencer,
                                    new Planner(shop.pipeline(), own.source(), own.store()),
                                    own,
                                    mended);
                                return true;
                              } finally {
                                table.setActivity("");
                              }
                            }))));
  }

  private void collectAlters() throws InterruptedException {
    for (Altering alter : List.copyOf(altering.values())) {
      if (alter.done.isDone()) {
        altering.remove(alter.table.entry().to());
        attempt(
            alter.table,
            () -> {
              try {
                alter.done.get();
              } catch (ExecutionException e) {
                Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
                throw new StartOver("interrupted");
              }
            });
      }
    }
  }

  /** Returns false if the table is stopped. */
  @CanIgnoreReturnValue
  private boolean attempt(TableTrack table, Attempt attempt) throws InterruptedException {
    try {
      attempt.run();
      return true;
    } catch (Refusal e) {
      faulted.remove(table);
      stop(table, String.valueOf(e.getMessage()));
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      servers.store().session().execute("ROLLBACK");
      if (e.lockedOut()) {
        // An ALTER that went on waiting would have every later SELECT queue behind it.
        table.setActivity("it waits for a lock on its source table or its target");
        retryLater(table);
        return true;
      }
      if (!table.entry().readsTopic() && !e.missingOrDenied()) {
        throw e;
      }
      stop(
          table,
          table.entry().readsTopic()
              ? "Its rows cannot be written: "
                  + e.getMessage()
                  + ". The messages wait in the topic."
              : "Its tables cannot be read: "
                  + e.getMessage()
                  + ". Restore them, or their grants.");
    }
    return false;
  }

  private void stop(TableTrack table, String reason) throws InterruptedException {
    if (!reason.equals(table.stopReason())) {
      health.noteFault(table.target() + " is stopped: " + reason);
    }
    sequencer.stop(table, reason);
    retryLater(table);
  }

  private void retryLater(TableTrack table) {
    waiting.remove(table);
    retries.put(table, new Retry(Instant.now().plus(RETRY), table.columnDoubts()));
  }

  /** Takes up what writers and users have noted in the sluice database. */
  private void followTargets() throws InterruptedException {
    Map<String, TargetStates.Row> rows =
        Maps.uniqueIndex(servers.store().targetStates().all(), TargetStates.Row::target);
    for (TableTrack table : sequencer.entries()) {
      TargetStates.Row row = rows.get(table.target());
      boolean paused = row != null && row.paused();
      pauses.follow(table, paused);
      String fault = row == null || paused ? null : row.fault();
      if (fault == null
          || (table.needsPlan()
              && (retries.containsKey(table)
                  || waiting.containsKey(table)
                  || altering.containsKey(table.entry().to())))) {
        continue;
      }
      Publication publication = table.publication();
      sequencer.doubtAll(table, "its target refused every row");
      // Rows that were made for the table as it was say nothing against it as it is.
      if (publication == null
          || new SchemaSnapshot(List.of(publication.plan()), servers)
              .fits(table.entry(), publication.plan())) {
        faulted.add(table);
        stop(
            table,
            fault.equals(Cleaner.WrongKey.REASON)
                ? "Its rows cannot be masked, since a worker has another mask-key than the bridge. Give both the same, and submit the topology again."
                : "The target refuses every row: "
                    + fault
                    + ". Mend the target table or its grants; the table then resumes by itself.");
      }
    }
  }
}
