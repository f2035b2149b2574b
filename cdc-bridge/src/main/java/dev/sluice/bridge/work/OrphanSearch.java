package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.ForeignKeys;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.ForeignRows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a cascade that came through other tables. It looks up each distinct value of the target's
 * foreign keys in the parent, and refreshes the rows of those that are gone.
 */
final class OrphanSearch {
  private static final int VALUES_AT_ONCE = 5_000;

  private final Sequencer sequencer;
  private final Budget budget;
  private final TablePass pass;
  private final Deque<ForeignKeys.Link> links = new ArrayDeque<>();
  private @Nullable Key after;
  private @Nullable Goal end;
  private long doubts;
  private long beganNanos;

  OrphanSearch(Workshop shop, TablePass pass) {
    this.sequencer = shop.sequencer();
    this.budget = shop.budget();
    this.pass = pass;
  }

  /** Takes one step, and returns whether that ended a search. */
  boolean advance() throws InterruptedException {
    Publication publication = pass.publication();
    if (links.isEmpty() && end == null) {
      begin(publication);
    }
    if (!links.isEmpty()) {
      step(publication.plan(), links.element());
    }
    if (!links.isEmpty()) {
      return false;
    }
    // A parent row that was inserted again hides its orphans from the search. Its event shows them,
    // but only while the table is in doubt.
    end = end == null ? Goal.endOf(pass.servers().source()) : end;
    if (!sequencer.head().reached(end)) {
      Thread.sleep(10);
      return false;
    }
    end = null;
    pass.backlog().awaitApplied();
    sequencer.checkedOrphans(publication, doubts, beganNanos);
    return true;
  }

  private void begin(Publication publication) throws InterruptedException {
    TableTrack table = publication.table();
    doubts = table.doubts().orphans();
    beganNanos = System.nanoTime();
    sequencer.awaitVisible();
    pass.backlog().awaitApplied();
    new ForeignKeys(publication.plan())
        .links().stream()
            .filter(link -> link.key().onDelete() != ForeignKey.Action.NONE)
            .forEach(links::add);
    if (table.doubts().scan() == null) {
      table.setActivity("looking for rows whose parents a cascade has deleted");
    }
  }

  private void step(Plan plan, ForeignKeys.Link link) throws InterruptedException {
    long start = System.nanoTime();
    ForeignRows.Orphans found =
        pass.foreignRows()
            .orphans(
                link.columns(),
                link.parent().name(),
                link.referenced(),
                after,
                Math.min(VALUES_AT_ONCE, budget.rowsAtOnce()));
    long nanos = System.nanoTime() - start;
    pass.refreshFound(new Lookup(Lookup.Side.TARGET, link.columns()), found.values());
    if (found.continueAfter() == null && link.mayBringRows(plan, true)) {
      pass.refreshFound(new Lookup(Lookup.Side.SOURCE, link.columns()), List.of(link.nulls()));
    }
    after = found.continueAfter();
    if (after == null) {
      links.remove();
    }
    budget.rest(found.read(), nanos, System.nanoTime() - start);
  }
}
