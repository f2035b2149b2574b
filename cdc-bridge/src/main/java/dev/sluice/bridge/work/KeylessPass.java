package dev.sluice.bridge.work;

import com.google.common.collect.Lists;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.KeylessRows;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Scan;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.lane.Change;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.value.Values;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.database.source.Visibility;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Verdicts;
import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Pace;
import dev.sluice.proof.compare.PacedScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares and copies a table without a key. Each reads the whole table in one snapshot, while the
 * table's row events wait until it is known which of them that snapshot has seen.
 */
final class KeylessPass {
  private static final Logger LOG = LoggerFactory.getLogger(KeylessPass.class);
  private static final int MOST_CUTS = 50;
  private static final int ROWS_AT_ONCE = 5_000;
  private static final long BYTES_AT_ONCE = 2 << 20;

  private interface Step {
    void run() throws InterruptedException;
  }

  private final Workshop shop;
  private final Sequencer sequencer;
  private final TablePass pass;
  private final Publication publication;
  private final Plan plan;
  private final Pace pace;
  private final long doubts;
  private final Session source;
  private final Session target;
  private boolean holding;
  private boolean unfinished;
  private long rows;

  KeylessPass(Workshop shop, TablePass pass, Pace pace) {
    this.shop = shop;
    this.sequencer = shop.sequencer();
    this.pass = pass;
    this.publication = pass.publication();
    this.plan = publication.plan();
    this.pace = plan.source().transactional() ? pace : Pace.UNLIMITED;
    this.doubts = publication.table().doubts().rows();
    this.source = pass.servers().source();
    this.target = pass.servers().store().session();
  }

  /** Answers every doubt that the table has now. */
  void reconcile(Scan scan) throws InterruptedException {
    Verdicts verdicts = pass.servers().store().verdicts().orElseThrow();
    Verdicts.Row verdict = verdicts.of(plan.name());
    // The events that wait are published only if the scan is over by then.
    Step done = () -> sequencer.scanned(publication, doubts, null, rows);
    if (plan.passesOn() || scan.copying()) {
      copy(null, done);
    } else {
      // Doubts may never pause, so the gap is mended all the same. Each new one brings another lap.
      Buckets.Gap gap = measure();
      if (gap.isEmpty()) {
        done.run();
      } else {
        copy(gap, done);
      }
      LOG.info(
          "{}: reconciled, {} rows compared, because {}",
          plan.name(),
          gap.figures().rows(),
          scan.reason());
    }
    if (verdict != null && !isDoubted()) {
      verdicts.withdraw(verdict);
    }
  }

  /** Compares the two sides as they were at one place in the binlog. */
  Buckets.Gap compare() throws InterruptedException {
    Buckets.Gap gap = measure();
    require(!isDoubted());
    return gap;
  }

  /** The gap may also hold changes that a later doubt stands for. */
  private Buckets.Gap measure() throws InterruptedException {
    Buckets expected = new Buckets(plan);
    Rejects rejects = pass.servers().store().rejects();
    List<Rejects.Row> stored;
    Buckets.Gap gap;
    try {
      read(
          () -> {
            target.beginSnapshot();
            release();
          },
          row -> expected.add(pass.cleaner().clean(row)),
          () -> {});
      stored = rejects.all(plan.name());
      gap = expected.against(Buckets.ofTarget(target, plan, plan.target()).excusedBy(stored));
    } finally {
      target.execute("ROLLBACK");
    }
    require(
        publication.isCurrent()
            && !pass.servers().store().targetStates().condition(plan.name()).faulted());
    renewRejects(stored, expected.rejects(), gap);
    return gap;
  }

  /** What the target refused stands for as long as its bucket differs. */
  private void renewRejects(List<Rejects.Row> stored, Set<Rejects.Row> found, Buckets.Gap gap) {
    Rejects rejects = pass.servers().store().rejects();
    List<String> outdated =
        Stream.concat(
                stored.stream().filter(row -> row.bucket().stream().noneMatch(gap.buckets()::get)),
                found.stream())
            .map(Rejects.Row::id)
            .toList();
    Lists.partition(outdated, Rejects.PAGE).forEach(ids -> rejects.remove(plan.name(), ids));
    found.forEach(row -> rejects.add(plan.name(), List.of(row)));
  }

  /** Writes the buckets that differed anew, and returns how the two sides then compare. */
  Buckets.Gap repair(Buckets.Gap gap) throws InterruptedException {
    copy(gap, () -> {});
    return compare();
  }

  /** Replaces the rows of a gap's buckets, or with null all rows. */
  private void copy(Buckets.@Nullable Gap gap, Step done) throws InterruptedException {
    List<Change> changes = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();

    read(
        () -> {
          unfinished = true;
          clear(gap);
          step(KeylessRows::beginCopy);
        },
        row -> {
          if (gap == null || gap.holds(pass.cleaner().clean(row))) {
            changes.add(Change.present(row, 0));
            if (bytes.addAndGet(Values.size(row)) > BYTES_AT_ONCE
                || changes.size() == ROWS_AT_ONCE) {
              publish(changes);
              bytes.set(0);
            }
          }
        },
        () -> {
          publish(changes);
          done.run();
          unfinished = false;
        });
  }

  /** Each portion is a transaction of its own, so that other tables' rows can pass. */
  private void clear(Buckets.@Nullable Gap gap) throws InterruptedException {
    if (plan.passesOn()) {
      step(keyless -> keyless.add(List.of(Change.CLEAR)));
      return;
    }
    Buckets.Gap stale =
        gap != null
            ? gap
            : new Buckets(plan).against(Buckets.ofTarget(target, plan, plan.target()));
    for (List<Integer> portion : stale.portions(ROWS_AT_ONCE)) {
      step(keyless -> keyless.add(Lists.transform(portion, Change::clearBucket)));
      pass.backlog().awaitApplied();
    }
  }

  private void publish(List<Change> changes) throws InterruptedException {
    pass.backlog().awaitRoom();
    step(keyless -> keyless.add(changes));
    changes.clear();
  }

  /**
   * Reads the source.
   *
   * @param atCut runs when the target has exactly the events that the snapshot has seen
   */
  private void read(Step atCut, PacedScan.Taker taker, Step atEnd) throws InterruptedException {
    sequencer.head().await(Goal.endOf(source));
    holding = sequencer.withKeyless(publication, KeylessRows::hold);
    require(holding);
    try {

      Visibility visibility = new Visibility(source);
      ScanClock clock = new ScanClock(TableReader.estimateRows(source, plan.source().name()));
      AtomicReference<@Nullable BinlogPosition> uncut = new AtomicReference<>();
      if (plan.source().transactional()) {
        for (int tries = 1; !cut(visibility.beginSnapshot(), true); tries++) {
          require(tries < MOST_CUTS);
        }
        atCut.run();
      } else {
        uncut.set(visibility.visibleEnd());
      }
      // Without snapshots, the table stands still once the read has its lock and its first row.
      Step cutLate =
          () -> {
            BinlogPosition seen = uncut.getAndSet(null);
            if (seen != null) {
              require(
                  cut(
                      new Visibility.Window(
                          seen,
                          shop.connections().use(other -> Goal.endOf(other.source())).position()),
                      false));
              atCut.run();
            }
          };
      rows =
          new PacedScan(TableReader.ofSource(source, plan), pace)
              .run(
                  row -> {
                    cutLate.run();
                    taker.take(row);
                  },
                  read -> pass.advance(clock.describe("", read, shop.budget().brake())));
      cutLate.run();
      atEnd.run();
    } finally {
      if (unfinished) {
        sequencer.doubtRows(publication.table(), "its copy was cut short");
      }
      release();
      source.execute("COMMIT");
    }
  }

  /** Returns once the target has what the snapshot has seen, or false if that cannot be told. */
  private boolean cut(Visibility.Window window, boolean locks) throws InterruptedException {
    if (locks) {
      // This keeps DDL out, and the binlog then shows any that came before.
      source.query("SELECT 1 FROM " + plan.source().name().sql() + " LIMIT 0");
    }
    sequencer
        .head()
        .await(locks ? Goal.endOf(source) : new Goal(window.unseen(), System.nanoTime()));
    require(publication.isCurrent());
    if (!sequencer.withKeyless(publication, keyless -> keyless.cut(window))) {
      return false;
    }
    pass.backlog().awaitApplied();
    return true;
  }

  private boolean isDoubted() {
    return publication.table().doubts().rows() != doubts
        || !pass.servers().store().deferrals().ids(plan.name()).isEmpty();
  }

  private void release() throws InterruptedException {
    if (holding) {
      holding = false;
      sequencer.withKeyless(
          publication,
          keyless -> {
            keyless.release();
            return true;
          });
    }
  }

  private void step(Consumer<KeylessRows> step) throws InterruptedException {
    require(
        sequencer.withKeyless(
            publication,
            keyless -> {
              step.accept(keyless);
              return true;
            }));
  }

  private static void require(boolean possible) {
    if (!possible) {
      throw new TablePass.Abandoned();
    }
  }
}
