package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import dev.sluice.bridge.sequence.Candidate;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.plan.Transition;
import dev.sluice.core.value.Key;
import dev.sluice.database.Catalog;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Midnight;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.source.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One attempt to plan a table, from the reading of its source to the offer of a plan.
 *
 * @param entry its entry at that time
 * @param columnDoubts the table's count from before its source was read
 * @param drift the harmless statements up to then
 * @param end the binlog's end after its source was read
 * @param published what had been published by then
 */
record Replanning(
    TableTrack table,
    TableEntry entry,
    long columnDoubts,
    Drift drift,
    SourceTable source,
    Goal end,
    List<Mark> published) {
  static Replanning begin(TableTrack table, Sequencer sequencer, Planner planner, Servers servers)
      throws InterruptedException {
    long doubts = table.columnDoubts();
    Drift drift = table.drift();
    TableEntry entry = table.entry();
    SourceTable source = planner.read(entry);
    Goal end = Goal.endOf(servers.source());
    sequencer.watchParents(table, source.parents());
    return new Replanning(table, entry, doubts, drift, source, end, sequencer.published());
  }

  boolean isVoid() {
    return table.columnDoubts() != columnDoubts;
  }

  /**
   * Whether it must wait for the binlog and the lanes. A table that is new, or goes on from where
   * it was under its last plan, need not. Nor need a JSON topic whose target is gone.
   */
  boolean mustWait(Planner planner, Store store) {
    Plan previous = planner.previous(entry).orElse(null);
    if (previous == null || !previous.name().equals(table.target())) {
      return false;
    }
    if (entry.readsTopic() && new Catalog(store.session()).table(entry.to()).isEmpty()) {
      return false;
    }
    return !table.followedPlan().equals(Optional.of(previous))
        || !drift.equals(Drift.NONE)
        || previous.marksDeletes()
        || entry.rules().mode() == RuleSet.Mode.MARKING
        || !previous.source().equals(source.schema())
        || !previous.parents().equals(source.parents())
        || rewritesTarget(propose(planner), previous);
  }

  /** A topic's new plan empties columns, which records that are still in the lanes would refill. */
  private boolean rewritesTarget(Proposal proposal, Plan previous) {
    return !proposal.statements().isEmpty()
        || (entry.readsTopic() && !proposal.plan().id().equals(previous.id()));
  }

  Proposal propose(Planner planner) {
    return planner.propose(entry, source, table.seenDdl());
  }

  /** Whether the target's rows would be right under a plan as they are. */
  boolean keepsRows(Plan plan) {
    return table
        .followedPlan()
        .map(last -> new Transition(last, plan, drift))
        .filter(
            step ->
                step.keepsRows()
                    && (!step.passesMidnight() || Midnight.crossed(step.from(), plan).isPresent()))
        .isPresent();
  }

  /** Has the rows read again that the new date may let in or out. */
  private void deferCrossed(Plan last, Plan plan, Sequencer sequencer, Servers servers)
      throws InterruptedException {
    sequencer.awaitVisible();
    List<Key> keys = new ArrayList<>();
    Runnable store =
        () -> {
          Deferral.of(Lookup.byKey(plan), keys)
              .forEach(deferral -> servers.store().deferrals().add(table.target(), deferral));
          keys.clear();
        };
    for (Midnight.Span span : Midnight.crossed(last, plan).orElseThrow()) {
      TableReader.scanKeysOfDays(
          servers.source(),
          plan,
          span.column(),
          span.first(),
          span.last(),
          key -> {
            keys.add(key);
            if (keys.size() == Deferral.MOST_VALUES) {
              store.run();
            }
          });
    }
    store.run();
  }

  /**
   * Shapes the target, and hands the plan to the sequencer.
   *
   * @param mended whether the table's stop, if any, is known to be over
   */
  void finish(Sequencer sequencer, Planner planner, Servers servers, boolean mended)
      throws InterruptedException {
    Store store = servers.store();
    SeenDdl ddl = table.seenDdl();
    if (isVoid()) {
      return;
    }
    Plan followed =
        table
            .followedPlan()
            .filter(last -> planner.previous(entry).equals(Optional.of(last)))
            .filter(
                last ->
                    last.passesOn()
                        || new Catalog(store.session())
                            .table(entry.to())
                            .equals(Optional.of(last.target())))
            .orElse(null);
    Plan plan = planner.prepare(entry, source, ddl);
    boolean follows = followed != null && keepsRows(plan);
    if (follows && new Transition(requireNonNull(followed), plan, drift).passesMidnight()) {
      deferCrossed(followed, plan, sequencer, servers);
    }
    boolean empty =
        table.isFresh()
            && !plan.passesOn()
            && !entry.readsTopic()
            && TableReader.isEmpty(store.session(), plan);
    if (empty) {
      store.rejects().clear(table.target());
      store.verdicts().orElseThrow().acquit(table.target());
    }
    if (!follows) {
      // A copy or a reconcile follows, and makes up for what the writers discarded.
      store.targetStates().setFault(table.target(), null);
    }
    sequencer.offer(
        table,
        columnDoubts,
        new Candidate(plan, end, ddl, drift, follows ? followed : null, empty),
        mended);
  }
}
