package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Scan;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Verdicts;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The scans that one table is owed under one plan, a turn at a time. */
final class TableScan implements Comparison.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(TableScan.class);
  private static final Duration LOG_EVERY = Duration.ofSeconds(5);

  /** Doubts that keep coming are answered together, after this pause. So is a lock waited out. */
  private static final Duration REST = Duration.ofSeconds(1);

  private final Workshop shop;
  private final Sequencer sequencer;
  private final Budget budget;
  private final Publication publication;
  private final TableTrack table;
  private final TablePass pass;
  private final OrphanSearch orphans;
  private @Nullable ScanClock clock;
  private Instant restUntil = Instant.MIN;
  private Instant nextLog = Instant.MIN;
  private long awaitedDoubts = -1;
  private long refreshed;

  /** The verdict that stood when the last doubt was taken up. */
  private Verdicts.@Nullable Row verdict;

  TableScan(Workshop shop, Publication publication, Servers servers) {
    this.shop = shop;
    this.sequencer = shop.sequencer();
    this.budget = shop.budget();
    this.publication = publication;
    this.table = publication.table();
    this.pass = new TablePass(shop, publication, servers);
    this.orphans = new OrphanSearch(shop, pass);
  }

  /** Returns false if the table has to wait. */
  boolean takeTurn() throws InterruptedException {
    if (Instant.now().isBefore(restUntil)
        || table.arrears().isSwamped()
        || table.arrears().isSourceLocked()) {
      return false;
    }
    if (!pass.attempt(any -> advance())) {
      restUntil = Instant.now().plus(REST.multipliedBy(2));
    }
    return true;
  }

  private void advance() throws InterruptedException {
    long doubts = table.doubts().rows();
    Scan scan = table.doubts().scan();
    if (scan != null && publication.plan().keyless()) {
      new KeylessPass(shop, pass, budget).reconcile(scan);
      restUntil = Instant.now().plus(REST);
    } else if (scan != null && scan.copying()) {
      copy(scan);
    } else if (scan != null) {
      compare(scan, doubts);
    }
    if (table.doubts().hasOrphans() && orphans.advance()) {
      restUntil = scan == null ? Instant.now().plus(REST) : restUntil;
    }
  }

  private void copy(Scan scan) throws InterruptedException {
    String progress = clock().describe("", scan.rows(), budget.brake());
    table.setActivity(progress);
    if (Instant.now().isAfter(nextLog)) {
      LOG.info("{}: copying, {}", table.target(), progress);
      nextLog = Instant.now().plus(LOG_EVERY);
    }
    pass.backlog().awaitRoom();
    long start = System.nanoTime();
    long rows = sequencer.copySome(publication, budget.rowsAtOnce());
    clock().count(rows);
    if (table.doubts().scan() == null) {
      LOG.info("{}: the first copy is published", table.target());
    }
    // The lanes' room already holds a copy to what the target can take.
    budget.rest(rows, 0, System.nanoTime() - start);
  }

  /** A row that is merely in flight is refreshed too, which does no harm. */
  private void compare(Scan scan, long doubts) throws InterruptedException {
    Plan plan = publication.plan();
    Store store = pass.servers().store();
    Verdicts verdicts = store.verdicts().orElseThrow();
    table.setActivity(clock().describe(scan.reason(), scan.rows(), budget.brake()));
    if (awaitedDoubts != doubts) {
      // A store can differ from its mirror, which is all that a reconcile compares.
      verdict = Stores.holdsRows(plan.sink()) ? null : verdicts.of(table.target());
      sequencer.awaitVisible();
      pass.backlog().awaitApplied();
      awaitedDoubts = doubts;
    }
    Comparison.Step step = pass.comparison().step(scan.after(plan), scan.until(plan), this, budget);
    clock().count(step.rows());
    if (step.last() != null) {
      sequencer.scanned(publication, doubts, step.last(), step.rows());
      return;
    }
    pass.backlog().awaitApplied();
    restUntil = Instant.now().plus(REST);
    if (store.targetStates().condition(table.target()).faulted()) {
      return;
    }
    if (plan.rules().concealsAny() && refreshed > 0) {
      store.session().server().resample(plan.target().name());
    }
    if (verdict != null && scan.again() == null) {
      verdicts.withdraw(verdict);
    }
    sequencer.scanned(publication, doubts, null, step.rows());
    if (table.doubts().scan() == null) {
      LOG.atLevel(refreshed > 0 || table.doubts().passes() <= 1 ? Level.INFO : Level.DEBUG)
          .log(
              "{}: reconciled, {} rows compared and {} refreshed, because {}",
              table.target(),
              scan.rows() + step.rows(),
              refreshed,
              scan.reason());
    }
  }

  @Override
  public void found(List<Difference> differences) throws InterruptedException {
    table.countWrongRows(
        pass.repair(Refusals.mark(differences, publication.plan(), pass.servers().store())).size());
    refreshed += differences.size();
  }

  @Override
  public boolean hearsDisputes() {
    return verdict != null;
  }

  /** No refresh mends such a row, so the verdict stands. */
  @Override
  public void disputed(Finding finding) {
    verdict = null;
  }

  private ScanClock clock() {
    if (clock == null) {
      clock =
          new ScanClock(TableReader.estimateRows(pass.servers().source(), table.entry().from()));
    }
    return clock;
  }
}
