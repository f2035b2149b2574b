package dev.sluice.bridge.work;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.KeyWatch;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.ForeignRows;
import dev.sluice.database.ServerForeignRows;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import dev.sluice.database.write.RefusalBudget;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Strays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One piece of work on one table, on one pair of connections. It ends when its plan does. */
final class TablePass {
  /** The work. */
  interface Job {
    void run(TablePass pass) throws InterruptedException;
  }

  /** Ends a job that is to be taken up later, as when its plan has ended. */
  static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Cascades that reach more rows than this at once are left to a scan. */
  private static final int MOST_FOUND_KEYS = 200_000;

  private final Sequencer sequencer;
  private final Publication publication;
  private final Plan plan;
  private final Servers servers;
  private final Backlog backlog;
  private final Supplier<Cleaner> cleaner;
  private final Supplier<Comparison> comparison;

  TablePass(Workshop shop, Publication publication, Servers servers) {
    this.sequencer = shop.sequencer();
    this.publication = publication;
    this.plan = publication.plan();
    this.servers = servers;
    this.backlog = new Backlog(shop.pipeline().name(), sequencer, servers.store());
    this.cleaner = Suppliers.memoize(() -> compile(shop, publication.plan()));
    this.comparison =
        Suppliers.memoize(() -> Comparison.byChecksums(cleaner.get(), plan.target(), servers));
  }

  /** A new mask key ends the plans that were made with the old one. */
  private static Cleaner compile(Workshop shop, Plan plan) {
    try {
      return new Cleaner(plan, shop.pipeline().maskKey());
    } catch (Cleaner.WrongKey e) {
      throw new Abandoned();
    }
  }

  /** Does nothing for a table whose rows are only passed on. */
  static void run(Workshop shop, Publication publication, Job job) throws InterruptedException {
    if (!publication.plan().passesOn()) {
      shop.connections().use(servers -> new TablePass(shop, publication, servers).attempt(job));
    }
  }

  /** Returns false if the job was cut short, because a table is locked or the plan has ended. */
  @CanIgnoreReturnValue
  boolean attempt(Job job) throws InterruptedException {
    try {
      job.run(this);
      return true;
    } catch (Abandoned e) {
      return false;
    } catch (RuntimeException e) {
      if (e instanceof DatabaseException failure && failure.lockedOut()) {
        return false;
      }
      if (!Publication.isTableTrouble(e)) {
        throw e;
      }
      if (publication.isCurrent()) {
        sequencer.doubtColumns(publication.table());
      }
      return false;
    }
  }

  Cleaner cleaner() {
    return cleaner.get();
  }

  Comparison comparison() {
    return comparison.get();
  }

  ForeignRows foreignRows() {
    return new ServerForeignRows(plan, servers.source(), servers.store().session());
  }

  Publication publication() {
    return publication;
  }

  Servers servers() {
    return servers;
  }

  Backlog backlog() {
    return backlog;
  }

  void refresh(List<Key> keys) throws InterruptedException {
    backlog.awaitRoom();
    if (!sequencer.refresh(publication, keys)) {
      throw new Abandoned();
    }
  }

  /** Refreshes the rows that a lookup finds for some values. */
  void refreshFound(Lookup lookup, List<Key> values) throws InterruptedException {
    for (List<Key> keys : Lists.partition(find(lookup, values), Deferral.MOST_VALUES)) {
      refresh(keys);
    }
  }

  /**
   * The keys of the rows that a lookup finds. If there are too many, it has the table compared
   * instead.
   */
  List<Key> find(Lookup lookup, List<Key> values) throws InterruptedException {
    if (lookup.side() == Lookup.Side.KEY || values.isEmpty()) {
      return values;
    }
    Optional<List<Key>> keys = foreignRows().keys(lookup, values, MOST_FOUND_KEYS);
    if (keys.isEmpty()) {
      sequencer.doubtRows(publication.table(), "cascades have changed very many of its rows");
    }
    return keys.orElse(List.of());
  }

  /** Returns how many rows of no shard it has had deleted. */
  @CanIgnoreReturnValue
  long evictStrays() throws InterruptedException {
    backlog.awaitApplied();
    long rows =
        new Strays(publication.table().entry(), plan, servers.store())
            .visit(
                (theirs, keys) -> {
                  requireCurrent();
                  backlog.awaitRoom();
                  sequencer.evict(theirs, keys);
                });
    backlog.awaitApplied();
    return rows;
  }

  /** Goes a few rows at a time, and leaves the lanes to other tables for half of the time. */
  void refreshRejects(boolean clashesOnly) throws InterruptedException {
    for (List<Rejects.Row> page :
        servers.store().rejects().pages(publication.table().target(), clashesOnly)) {
      for (List<Rejects.Row> some :
          Lists.partition(
              page.stream().filter(reject -> reject.storeKey().isEmpty()).toList(),
              RefusalBudget.REFUSALS)) {
        long start = System.nanoTime();
        refresh(some.stream().map(reject -> reject.key(plan.keyColumns())).toList());
        backlog.awaitApplied();
        TimeUnit.NANOSECONDS.sleep(
            some.size() < RefusalBudget.REFUSALS ? 0 : System.nanoTime() - start);
      }
    }
  }

  /**
   * Which of these keys truly differ. The source is read, then everything up to that moment is let
   * through to the target, and then the target is read. A key with no change published meanwhile
   * must be equal on both sides; one with a change is in flight, and that change rewrites its whole
   * row.
   *
   * @return empty if the table was in doubt at any time meanwhile
   */
  Optional<List<Difference>> confirm(List<Key> keys) throws InterruptedException {
    TableTrack table = publication.table();
    long doubts = table.doubts().rows() + table.doubts().orphans();
    if (!table.isCalm()) {
      return Optional.empty();
    }
    try (KeyWatch watch = sequencer.watchKeys(publication, keys)) {
      Map<Key, Outcome> expected = comparison.get().expected(keys);
      sequencer.head().await(Goal.endOf(servers.source()));
      backlog.awaitApplied();
      if (!awaitDeferred()) {
        return Optional.empty();
      }
      List<Difference> differences =
          Refusals.mark(comparison.get().differences(expected), plan, servers.store());
      boolean calm =
          !servers.store().targetStates().condition(table.target()).faulted()
              && publication.isCurrent()
              && table.doubts().rows() + table.doubts().orphans() == doubts;
      return calm
          ? Optional.of(
              differences.stream().filter(difference -> watch.untouched(difference.key())).toList())
          : Optional.empty();
    }
  }

  /**
   * Waits until the rows that are deferred now have been read again. Returns false if they cannot
   * be.
   */
  private boolean awaitDeferred() throws InterruptedException {
    TableTrack table = publication.table();
    Deferrals deferrals = servers.store().deferrals();
    // Rows that are merged live on under the lowest of their ids.
    long last = Iterables.getLast(deferrals.ids(table.target()), 0L);
    while (Iterables.getFirst(deferrals.ids(table.target()), Long.MAX_VALUE) <= last) {
      if (!table.isCalm() || table.arrears().isHeld() || table.arrears().isSourceLocked()) {
        return false;
      }
      Thread.sleep(100);
    }
    return true;
  }

  /** Refreshes these keys, refused ones too, and returns those that were wrong. */
  List<Key> repair(List<Difference> confirmed) throws InterruptedException {
    refresh(confirmed.stream().map(Difference::key).toList());
    return wrongKeys(confirmed);
  }

  static List<Key> wrongKeys(List<Difference> differences) {
    return differences.stream()
        .filter(difference -> difference.kind() != Difference.Kind.REFUSED)
        .map(Difference::key)
        .toList();
  }

  /** Shows how far the work is, or ends it if its plan has ended. */
  void advance(String activity) {
    requireCurrent();
    publication.table().setActivity(activity);
  }

  private void requireCurrent() {
    if (!publication.isCurrent()) {
      throw new Abandoned();
    }
  }
}
