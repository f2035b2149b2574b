package dev.sluice.bridge.work;

import com.google.common.collect.Maps;
import dev.sluice.bridge.sequence.Candidate;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Targets;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Servers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans the tables that are in doubt, and stops those that cannot be planned or written. */
public final class SchemaKeeper implements Worker {

  private static final Duration TICK = Duration.ofSeconds(1);

  /** Doubts that come in a burst, as from a migration, are answered together. */
  private static final Duration REST = Duration.ofMillis(100);

  private static final Duration RETRY = Duration.ofSeconds(3);

  /** A stopped table is tried again at a time, or at once on a new doubt such as DDL. */
  private record Retry(Instant at, long columnDoubts) {}

  private final Sequencer sequencer;
  private final Servers servers;
  private final Planner planner;
  private final Map<TableTrack, Retry> retries = new HashMap<>();

  /** Tables stopped by a failed write, which only a reconcile without another can show mended. */
  private final Set<TableTrack> faulted = new HashSet<>();

  public SchemaKeeper(Pipeline pipeline, Sequencer sequencer, Servers servers) {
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
    for (TableTrack table : sequencer.tables()) {
      if (table.needsPlan()
          && !plan(table)
          && refuseNew
          && planner.previous(table.entry()).isEmpty()) {
        throw new Refusal(List.of(new Problem(table.entry().line(), table.stopReason(), "")));
      }
    }
  }

  @Override
  public void run() throws InterruptedException {

    while (true) {
      long seen = sequencer.signal().count();
      followTargets();

      for (TableTrack table : sequencer.tables()) {
        Retry retry = retries.get(table);
        if (table.needsPlan()
            && (retry == null
                || retry.columnDoubts != table.columnDoubts()
                || Instant.now().isAfter(retry.at))) {
          plan(table);
        }
      }
      Thread.sleep(REST.toMillis());
      sequencer.signal().awaitAfter(seen, TICK);
    }
  }

  private boolean plan(TableTrack table) throws InterruptedException {
    long doubts = table.columnDoubts();
    Plan plan;
    try {
      plan = planner.prepare(table.entry());
      refuseLeak(table, plan);
    } catch (Refusal e) {
      faulted.remove(table);
      stop(table, String.valueOf(e.getMessage()));
      return false;
    } catch (DatabaseException e) {
      if (!e.missingOrDenied()) {
        throw e;
      }
      stop(
          table,
          "Its tables cannot be read: " + e.getMessage() + ". Restore them, or their grants.");
      return false;
    }
    Goal settlesAt = Goal.endOf(servers.source());
    boolean empty =
        table.isFresh() && !plan.keyless() && TableReader.isEmpty(servers.store().session(), plan);
    if (empty) {
      servers.store().rejects().clear(table.target());
    }
    if (!table.canResume(plan)) {
      // A copy or a reconcile follows, and makes up for what the writers discarded.
      servers.store().targets().setFault(table.target(), null);
    }
    sequencer.offer(table, doubts, new Candidate(plan, settlesAt, empty), !faulted.remove(table));
    return true;
  }

  private static void refuseLeak(TableTrack table, Plan plan) {
    Optional<String> leak = table.leakIn(plan);
    if (leak.isPresent()) {
      throw new Refusal(
          "The column %s of %s is a new name for one that the rules omit or replace, by a rename in the table or in a copy of it."
              .formatted(leak.get(), table.entry().from()),
          "Omit it too, or give it a set rule, and restart.");
    }
  }

  private void stop(TableTrack table, String reason) throws InterruptedException {
    sequencer.stop(table, reason);
    retries.put(table, new Retry(Instant.now().plus(RETRY), table.columnDoubts()));
  }

  /** Takes up what writers and users have noted in the sluice database. */
  private void followTargets() throws InterruptedException {
    Map<String, Targets.Row> rows =
        Maps.uniqueIndex(servers.store().targets().all(), Targets.Row::target);
    for (TableTrack table : sequencer.tables()) {
      Targets.Row row = rows.get(table.target());
      boolean paused = row != null && row.paused();
      if (paused != table.isPaused()) {
        sequencer.setPaused(table, paused);
      }
      String fault = row == null || paused ? null : row.fault();
      if (fault != null && !(table.needsPlan() && retries.containsKey(table))) {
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
