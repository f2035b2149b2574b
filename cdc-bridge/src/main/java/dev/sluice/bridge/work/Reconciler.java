package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.database.store.Verdicts;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Compares each table whose rows are in doubt with its target, and refreshes the keys that differ.
 * A row that is merely in flight is refreshed too, which does no harm.
 */
public record Reconciler(Pipeline pipeline, Sequencer sequencer) implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  /** Doubts that keep coming, as from cascades, are answered together after this pause. */
  private static final Duration REST = Duration.ofSeconds(1);

  @Override
  public void run() throws InterruptedException {
    while (true) {
      long seen = sequencer.signal().count();
      boolean worked = false;
      for (TableTrack table : sequencer.tables()) {
        Publication publication = table.publication();
        if (publication != null && table.needsReconcile()) {
          if (publication.plan().keyless()) {
            sequencer.resend(publication);
          } else {
            TablePass.run(pipeline, sequencer, publication, this::reconcile);
          }
          worked = true;
        }
      }
      if (worked) {
        Thread.sleep(REST.toMillis());
      } else {
        sequencer.signal().awaitAfter(seen);
      }
    }
  }

  private void reconcile(TablePass pass) throws InterruptedException {
    Publication publication = pass.publication();
    TableTrack table = publication.table();
    long began = System.nanoTime();
    long doubts = table.rowDoubts();
    Verdicts verdicts = pass.servers().store().verdicts().orElseThrow();
    // A store can differ from its mirror, which is all that a reconcile compares.
    Verdicts.Row verdict =
        Stores.holdsRows(table.entry().sink()) ? null : verdicts.of(table.target());
    sequencer.awaitVisible();
    pass.backlog().awaitApplied();
    // The source may no longer have a rejected row, and then the scan would not meet its key.
    pass.refreshRejects(false);
    AtomicLong refreshed = new AtomicLong();
    long rows =
        pass.scan(
            "",
            Throttle.DEFAULT,
            differences -> {
              List<Difference> marked =
                  Refusals.mark(differences, publication.plan(), pass.servers().store());
              table.countWrongRows(pass.repair(marked).size());
              refreshed.addAndGet(differences.size());
            });
    pass.backlog().awaitApplied();
    if (!pass.servers().store().targetStates().condition(table.target()).faulted()) {
      if (verdict != null) {
        verdicts.withdraw(verdict);
      }
      sequencer.reconciled(publication, doubts, began);
      boolean news = refreshed.get() > 0 || table.passes() <= 1;
      LOG.atLevel(news ? Level.INFO : Level.DEBUG)
          .log(
              "{}: reconciled, {} rows compared and {} refreshed", table.target(), rows, refreshed);
    }
  }
}
