package dev.sluice.bridge.work;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.KeyWatch;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Strays;
import dev.sluice.proof.compare.Throttle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One piece of work on one table, with connections of its own. It ends when its plan does. */
final class TablePass {
  /** The work. */
  interface Job {
    void run(TablePass pass) throws InterruptedException;
  }

  private static final class PlanEnded extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Sequencer sequencer;
  private final Publication publication;
  private final Plan plan;
  private final Servers servers;
  private final Backlog backlog;
  private final Supplier<Comparison> comparison;

  private TablePass(
      Pipeline pipeline, Sequencer sequencer, Publication publication, Servers servers) {
    this.sequencer = sequencer;
    this.publication = publication;
    this.plan = publication.plan();
    this.servers = servers;
    this.backlog = new Backlog(pipeline.name(), sequencer, servers.store());
    this.comparison =
        Suppliers.memoize(
            () -> new Comparison(publication.plan(), publication.plan().target(), servers));
  }

  /** Does nothing for a table without a key, whose rows cannot be found again. */
  static void run(Pipeline pipeline, Sequencer sequencer, Publication publication, Job job)
      throws InterruptedException {
    if (publication.plan().keyless()) {
      return;
    }
    try (Servers servers = Servers.connect(pipeline)) {
      job.run(new TablePass(pipeline, sequencer, publication, servers));
    } catch (PlanEnded e) {
      // The reconcile that follows the next plan covers whatever was left undone.
    } catch (RuntimeException e) {
      if (!Publication.isTableTrouble(e)) {
        throw e;
      }
      if (publication.isCurrent()) {
        sequencer.doubtColumns(publication.table());
      }
    }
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

  /** Compares the whole table, showing progress after a prefix, and returns its row count. */
  long scan(String prefix, Throttle throttle, Comparison.Observer found)
      throws InterruptedException {
    TableTrack table = publication.table();
    long estimate = TableReader.estimateRows(servers.source(), plan.source().name());
    try {
      return comparison
          .get()
          .scan(
              new Comparison.Observer() {
                @Override
                public void found(List<Difference> differences) throws InterruptedException {
                  found.found(differences);
                }

                @Override
                public void progress(long rows) {
                  advance(prefix + Throttle.progress(rows, estimate));
                }
              },
              throttle);
    } finally {
      table.setActivity("");
    }
  }

  void refresh(List<Key> keys) throws InterruptedException {
    requireCurrent();
    backlog.awaitRoom();
    sequencer.refresh(publication, keys);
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

  void refreshRejects(boolean clashesOnly) throws InterruptedException {
    for (List<Rejects.Row> page :
        servers.store().rejects().pages(publication.table().target(), clashesOnly)) {
      requireCurrent();
      refresh(page.stream().map(reject -> reject.key(plan.keyColumns())).toList());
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
    long doubts = table.rowDoubts();
    if (!table.isCalm()) {
      return Optional.empty();
    }
    try (KeyWatch watch = sequencer.watchKeys(publication, keys)) {
      Map<Key, Outcome> expected = comparison.get().expected(keys);
      sequencer.head().await(Goal.endOf(servers.source()));
      backlog.awaitApplied();
      List<Difference> differences =
          Refusals.mark(comparison.get().differences(expected), plan, servers.store());
      boolean calm =
          !servers.store().targetStates().condition(table.target()).faulted()
              && publication.isCurrent()
              && table.rowDoubts() == doubts;
      return calm
          ? Optional.of(
              differences.stream().filter(difference -> watch.untouched(difference.key())).toList())
          : Optional.empty();
    }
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
      throw new PlanEnded();
    }
  }
}
