package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.bridge.sequence.Append;
import dev.sluice.bridge.sequence.BridgeState;
import dev.sluice.bridge.sequence.Candidate;
import dev.sluice.bridge.sequence.Disk;
import dev.sluice.bridge.sequence.ForeignKeys;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Milestones;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.SavedState;
import dev.sluice.bridge.sequence.Scan;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StatementWrites;
import dev.sluice.bridge.sequence.Surroundings;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.bridge.work.DeferredValues;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.plan.Transition;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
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
        public void rest(long rows, long sourceNanos, long elapsedNanos) {}
      };

  private record Reading(
      long columnDoubts, Drift drift, TableSchema source, Goal end, List<Mark> published) {}

  private final World world;
  private final ReentrantLock pause = new ReentrantLock();
  private final Sequencer sequencer;
  private final TableTrack table;
  private long offset;
  private Reading waiting;
  private long awaitedDoubts = -1;

  /** Starts from what the log holds. */
  SimulatedBridge(World world) throws InterruptedException {
    this.world = world;
    BridgeState state =
        world
            .log
            .latest(BridgeState.KEY, BridgeState.class)
            .map(committed -> Append.latest(committed, world.log.lastMessages(), List.of()))
            .orElseGet(
                () ->
                    new BridgeState(
                        world.firstMarks, new ResumePoint(world.source.end(), "1-1"), null));
    TablesState tables = TablesState.among(world.log.latest()).orElse(new TablesState(Map.of()));
    LanePublisher publisher = world.log.publisher(world::mayCrash);
    publisher.resume(state.marks());
    sequencer =
        new Sequencer(
            List.of(world.plans.entry),
            new SavedState(state, tables, Milestones.NONE),
            Retention.DEFAULT,
            new StatementWrites(List.of()),
            new Surroundings(world.source, publisher, Disk.ELSEWHERE, world.clock, pause));
    table = sequencer.tables().get(0);
    offset = state.resume().position().offset();
    sequencer.commit();
    world
        .plans
        .last()
        .ifPresentOrElse(
            plan -> sequencer.recall(table, plan), () -> table.beginAt(world.source.end()));
    sequencer.watchParents(table, world.habits.parents());
    plan();
    sequencer.subscribe();
    sequencer.accept(List.of(new BinlogEvent.Boundary(state.resume(), 0)));
  }

  /** Whether a thread that wants the sequencer would have to wait. */
  boolean isPaused() {
    return pause.isLocked();
  }

  boolean isIdle() {
    return table.isCalm()
        && world.target.deferred().isEmpty()
        && offset == world.source.end().offset()
        && world.target.hasApplied(sequencer.published());
  }

  @Override
  public String toString() {
    return table.report() + ", " + table.doubts().scan() + ", " + world.target.deferred().values();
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
              table.drift(),
              world.source.latest().schema(),
              new Goal(world.source.end(), 0),
              sequencer.published());
      if (world
          .plans
          .last()
          .map(
              last ->
                  table.followedPlan().equals(Optional.of(last))
                      && waiting.drift.equals(Drift.NONE)
                      && last.source().equals(waiting.source))
          .orElse(true)) {
        prepare();
        return;
      }
    }
    if (sequencer.head().reached(waiting.end) && world.target.hasApplied(waiting.published)) {
      prepare();
    }
  }

  void setPaused(boolean paused) throws InterruptedException {
    if (paused != table.isPaused()) {
      sequencer.setPaused(table, paused);
    }
  }

  /** Reads the oldest deferred rows again. */
  void refresh() throws InterruptedException {
    Publication publication = table.publication();
    table.arrears().setSourceLocked(table.arrears().isSourceLocked() && world.source.isLocked());
    if (publication == null || world.target.isLocked() || world.target.deferred().isEmpty()) {
      return;
    }
    DeferredValues taken =
        DeferredValues.oldest(
            world.target.deferred().values().stream().limit(1 + world.dice.nextInt(4)).toList(),
            publication.plan());
    assertThat(taken.unreadable()).isFalse();
    sequencer.awaitVisible();
    world.awaitApplied(sequencer.published());
    attempt(
        publication,
        () -> {
          for (Map.Entry<Lookup, Set<Key>> values : taken.values().entrySet()) {
            refreshFound(publication, values.getKey(), List.copyOf(values.getValue()));
          }
          world.mayCrash();
          taken.ids().forEach(world.target.deferred()::remove);
        });
  }

  /** As verify --repair and the audit do, of a row that may well be right. */
  void repair() throws InterruptedException {
    if (table.publication() != null) {
      sequencer.refresh(
          table.publication(), List.of(new Key(new Object[] {1L + world.dice.nextInt(8)})));
    }
  }

  /** One turn of a first copy, a reconcile or a search for orphans. */
  void scan() throws InterruptedException {
    Publication publication = table.publication();
    long doubts = table.doubts().rows();
    Scan scan = table.doubts().scan();
    if (publication == null) {
      return;
    }
    if (table.doubts().hasOrphans() && world.dice.nextBoolean()) {
      attempt(publication, () -> searchOrphans(publication));
    } else if (scan != null && scan.copying()) {
      sequencer.copySome(publication, Integer.MAX_VALUE);
    } else if (scan != null) {
      attempt(publication, () -> compare(publication, scan, doubts));
    }
  }

  private void compare(Publication publication, Scan scan, long doubts)
      throws InterruptedException {
    world.reconciles++;
    Plan plan = publication.plan();
    if (awaitedDoubts != doubts) {
      sequencer.awaitVisible();
      world.awaitApplied(sequencer.published());
      awaitedDoubts = doubts;
    }
    Comparison.Step step =
        new Comparison(
                world.plans.cleaner(publication.planId()),
                world.source.rows(plan),
                new MemoryRows(
                    () -> world.target.select(Column.names(plan.storedColumns())),
                    world::meanwhile))
            .step(
                scan.after(plan),
                scan.until(plan),
                differences ->
                    refreshFound(
                        publication,
                        Lookup.byKey(plan),
                        differences.stream().map(Difference::key).toList()),
                AT_ONCE);
    sequencer.scanned(publication, doubts, step.last(), step.rows());
  }

  private void searchOrphans(Publication publication) throws InterruptedException {
    long doubts = table.doubts().orphans();
    sequencer.awaitVisible();
    world.awaitApplied(sequencer.published());
    for (ForeignKeys.Link link : new ForeignKeys(publication.plan()).links()) {
      refreshFound(
          publication,
          new Lookup(Lookup.Side.TARGET, link.columns()),
          new MemoryForeignRows(world)
              .orphans(link.columns(), link.parent().name(), link.referenced(), null, 0)
              .values());
      if (link.mayBringRows(publication.plan(), true)) {
        refreshFound(
            publication, new Lookup(Lookup.Side.SOURCE, link.columns()), List.of(link.nulls()));
      }
    }
    Goal end = new Goal(world.source.end(), 0);
    for (int i = 0; i < 50 && !sequencer.head().reached(end); i++) {
      world.meanwhile();
    }
    if (sequencer.head().reached(end)) {
      sequencer.checkedOrphans(publication, doubts, 0);
    }
  }

  private void refreshFound(Publication publication, Lookup lookup, List<Key> values)
      throws InterruptedException {
    List<Key> keys =
        lookup.side() == Lookup.Side.KEY
            ? values
            : new MemoryForeignRows(world).keys(lookup, values, 0).orElseThrow();
    if (!sequencer.refresh(publication, keys)) {
      throw new CancellationException("the plan has ended");
    }
  }

  private interface Job {
    void run() throws InterruptedException;
  }

  private void attempt(Publication publication, Job job) throws InterruptedException {
    try {
      job.run();
    } catch (CancellationException e) {
      // The work is taken up under the next plan.
    } catch (DatabaseException e) {
      if (!e.lockedOut() && publication.isCurrent()) {
        sequencer.doubtColumns(table);
      }
    }
  }

  private void prepare() throws InterruptedException {
    Reading reading = waiting;
    waiting = null;
    SeenDdl ddl = table.seenDdl();
    Plan followed =
        table
            .followedPlan()
            .filter(last -> world.plans.last().equals(Optional.of(last)))
            .orElse(null);
    Plan plan = world.plans.prepare(reading.source, ddl);
    world.target.shape(plan);
    boolean follows = followed != null && new Transition(followed, plan, reading.drift).keepsRows();
    // The binlog goes on while a target is altered.
    if (world.isRunning()) {
      world.meanwhile();
    }
    world.mayCrash();
    sequencer.offer(
        table,
        reading.columnDoubts,
        new Candidate(
            plan,
            reading.end,
            ddl,
            reading.drift,
            follows ? followed : null,
            table.isFresh() && world.target.isEmpty()),
        true);
  }
}
