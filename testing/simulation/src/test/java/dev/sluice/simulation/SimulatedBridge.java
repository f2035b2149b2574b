package dev.sluice.simulation;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.bridge.sequence.BridgeState;
import dev.sluice.bridge.sequence.Candidate;
import dev.sluice.bridge.sequence.Disk;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Milestones;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.SavedState;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StatementWrites;
import dev.sluice.bridge.sequence.Surroundings;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Pace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One session of a bridge, around the real sequencer. Its methods stand for the bridge's threads,
 * and take the steps that those take.
 */
final class SimulatedBridge {
  private static final Pace AT_ONCE =
      new Pace() {
        @Override
        public int rowsAtOnce() {
          return Integer.MAX_VALUE;
        }

        @Override
        public void rest(int rows, long sourceNanos, long elapsedNanos) {}
      };

  private record Reading(long columnDoubts, TableSchema source, Goal end, List<Mark> published) {}

  private final World world;
  private final ReentrantLock pause = new ReentrantLock();
  private final Sequencer sequencer;
  private final TableTrack table;
  private long offset;
  private Reading waiting;

  /** Starts from what the log holds. */
  SimulatedBridge(World world) throws InterruptedException {
    this.world = world;
    BridgeState state =
        world
            .log
            .latest(BridgeState.KEY, BridgeState.class)
            .orElseGet(
                () ->
                    new BridgeState(world.firstMarks, new ResumePoint(world.source.end(), "1-1")));
    TablesState tables =
        world.log.latest(TablesState.KEY, TablesState.class).orElse(new TablesState(Map.of()));
    LanePublisher publisher = world.log.publisher(world::mayCrash);
    publisher.resume(state.marks());
    sequencer =
        new Sequencer(
            List.of(Plans.ENTRY),
            new SavedState(state, tables, Milestones.NONE),
            Retention.DEFAULT,
            new StatementWrites(List.of()),
            new Surroundings(world.source, publisher, Disk.ELSEWHERE, world.clock, pause));
    table = sequencer.tables().get(0);
    offset = state.resume().position().offset();
    sequencer.commit();
    world.plans.last().ifPresentOrElse(table::recall, () -> table.beginAt(world.source.end()));
    plan();
    sequencer.watch();
    sequencer.accept(List.of(new BinlogEvent.Boundary(state.resume(), 0)));
  }

  /** Whether a thread that wants the sequencer would have to wait. */
  boolean isPaused() {
    return pause.isLocked();
  }

  boolean isIdle() {
    return table.isCalm()
        && offset == world.source.end().offset()
        && world.target.hasApplied(sequencer.published());
  }

  /** A poll may end in the middle of a transaction. */
  void readBinlog() throws InterruptedException {
    List<BinlogEvent> events = world.source.events(offset, 1 + world.dice.nextInt(6));
    offset += events.size();
    sequencer.accept(events);
  }

  void plan() throws InterruptedException {
    if (!table.needsPlan()) {
      waiting = null;
      return;
    }
    if (waiting == null || waiting.columnDoubts != table.columnDoubts()) {
      waiting =
          new Reading(
              table.columnDoubts(),
              world.source.latest().schema(),
              new Goal(world.source.end(), 0),
              sequencer.published());
      if (world
          .plans
          .last()
          .map(last -> table.canResume(last) && last.source().equals(waiting.source))
          .orElse(true)) {
        prepare();
        return;
      }
    }
    if (sequencer.head().reached(waiting.end) && world.target.hasApplied(waiting.published)) {
      prepare();
    }
  }

  void copy() throws InterruptedException {
    if (table.publication() != null && table.copy() != null) {
      sequencer.copySome(table.publication());
    }
  }

  /** As verify --repair and the audit do, of a row that may well be right. */
  void repair() throws InterruptedException {
    if (table.publication() != null) {
      sequencer.refresh(
          table.publication(), List.of(new Key(new Object[] {1L + world.dice.nextInt(8)})));
    }
  }

  void reconcile() throws InterruptedException {
    if (!table.needsReconcile()) {
      return;
    }
    Publication publication = table.publication();
    Plan plan = publication.plan();
    long doubts = table.rowDoubts();
    sequencer.awaitVisible();
    world.awaitApplied(sequencer.published());
    try {
      new Comparison(
              world.plans.cleaner(publication.planId()),
              world.source.rows(plan),
              new MemoryRows(
                  () -> world.target.select(Column.names(plan.storedColumns())), world::meanwhile))
          .scan(
              differences -> {
                if (publication.isCurrent()) {
                  sequencer.refresh(
                      publication, differences.stream().map(Difference::key).toList());
                }
              },
              AT_ONCE);
    } catch (DatabaseException e) {
      if (publication.isCurrent()) {
        sequencer.doubtColumns(table);
      }
      return;
    }
    world.awaitApplied(sequencer.published());
    sequencer.reconciled(publication, doubts, 0);
  }

  private void prepare() throws InterruptedException {
    Reading reading = waiting;
    waiting = null;
    SeenDdl ddl = table.seenDdl();
    Plan plan = world.plans.prepare(reading.source, ddl);
    world.target.shape(plan);
    world.mayCrash();
    sequencer.offer(
        table,
        reading.columnDoubts,
        new Candidate(plan, reading.end, ddl, table.isFresh() && world.target.isEmpty()),
        true);
  }
}
