package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.database.store.Views;
import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Pace;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.proof.verify.SinkVerification;
import dev.sluice.proof.verify.Verdict;
import dev.sluice.proof.verify.ViewVerification;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proves each table right now and then, slowly, and mends and counts what is not. */
public final class Auditor implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);

  private static final long MOST_KEYLESS_ROWS = 1_000_000;

  private final Workshop shop;
  private final AuditSchedule schedule;
  private final Sequencer sequencer;
  private final AtomicReference<Instant> due;

  /**
   * Prepares an audit.
   *
   * @param due when the next pass starts; it outlives the session, so faults cannot put it off
   */
  public Auditor(Workshop shop, AuditSchedule schedule, AtomicReference<Instant> due) {
    this.shop = shop;
    this.schedule = schedule;
    this.sequencer = shop.sequencer();
    this.due = due;
  }

  @Override
  public void run() throws InterruptedException {
    while (true) {
      TimeUnit.MILLISECONDS.sleep(
          Duration.between(Instant.now(), requireNonNull(due.get())).toMillis());
      for (TableTrack table : sequencer.tables()) {
        Publication publication = table.publication();
        if (publication != null && table.isCalm()) {
          try {
            TablePass.run(shop, publication, this::audit);
          } finally {
            table.setActivity("");
          }
        }
      }
      for (TableEntry view : shop.pipeline().views()) {
        auditView(view);
      }
      due.set(Instant.now().plus(schedule.every()));
    }
  }

  private void audit(TablePass pass) throws InterruptedException {
    String target = pass.publication().table().target();
    TargetStates targets = pass.servers().store().targetStates();

    if (pass.publication().plan().keyless()) {
      // Its one read keeps DDL waiting, so it must be short.
      if (TableReader.estimateRows(
              pass.servers().source(), pass.publication().plan().source().name())
          <= MOST_KEYLESS_ROWS) {
        auditKeyless(new KeylessPass(shop, pass, shop.budget()), target, pass.servers().store());
      }
      return;
    }
    TableAudit audit = new TableAudit(pass);
    pass.comparison().scan(audit, audit);
    long strays = pass.evictStrays();
    if (strays > 0) {
      targets.countAuditRepairs(target, strays);
    }
    Sink sink = pass.publication().table().entry().sink();
    if (audit.disputed > 0) {
      LOG.warn(
          "{}: the source server and Sluice disagree about a rule on {} row(s). verify names them.",
          target,
          audit.disputed);
      pass.servers().store().recordVerdict(target, audit.disputed);
    } else if (audit.decided
        && (sink == null || !Stores.holdsRows(sink) || auditSink(pass, sink))) {
      pass.servers().store().recordVerdict(target, 0);
    }
  }

  /** The source is not read. */
  private void auditView(TableEntry view) throws InterruptedException {
    try (Store store = Store.open(shop.pipeline().target())) {
      Views.Row row = store.views().orElseThrow().of(view.name());
      if (row == null || !row.built() || row.paused()) {
        return;
      }
      long repaired =
          new ViewVerification(shop.pipeline(), view, store, progress -> {})
              .run(true, finding -> {})
              .repaired();
      if (repaired > 0) {
        LOG.warn("{}: the audit has repaired {} wrong row(s)", view.name(), repaired);
        store.targetStates().countAuditRepairs(view.name(), repaired);
      }
    } catch (DatabaseException e) {
      LOG.warn("{}: the audit could not finish (error {}).", view.name(), e.id());
    }
  }

  private static void auditKeyless(KeylessPass pass, String target, Store store)
      throws InterruptedException {
    Buckets.Gap gap = pass.compare();
    if (gap.figures().wrong() > 0) {
      LOG.warn("{}: the audit is repairing {} wrong row(s)", target, gap.figures().wrong());
      store.targetStates().countAuditRepairs(target, gap.figures().wrong());
    }
    if (!gap.isEmpty()) {
      gap = pass.repair(gap);
    }
    store.recordVerdict(target, gap.figures().wrong());
  }

  /** One table's scan. It keeps to the audit's own rate as well as to the budget. */
  private final class TableAudit implements Comparison.Observer, Pace {
    private final TablePass pass;
    private final Throttle throttle = new Throttle(schedule.rowsPerSecond());
    private final ScanClock clock;
    private long rows;
    private boolean decided = true;
    private long disputed;

    TableAudit(TablePass pass) {
      this.pass = pass;
      this.clock =
          new ScanClock(
              TableReader.estimateRows(
                  pass.servers().source(), pass.publication().plan().source().name()));
    }

    @Override
    public void found(List<Difference> suspects) throws InterruptedException {
      String target = pass.publication().table().target();
      Optional<List<Difference>> confirmed =
          pass.confirm(suspects.stream().map(Difference::key).toList());
      List<Key> repaired = pass.repair(confirmed.orElse(List.of()));
      if (!repaired.isEmpty()) {
        LOG.warn("{}: the audit is repairing {} wrong row(s)", target, repaired.size());
        pass.servers().store().targetStates().countAuditRepairs(target, repaired.size());
        confirmed = pass.confirm(repaired);
      }
      decided &= confirmed.isPresent() && TablePass.wrongKeys(confirmed.get()).isEmpty();
    }

    @Override
    public boolean hearsDisputes() {
      return true;
    }

    @Override
    public void disputed(Finding finding) {
      disputed++;
    }

    @Override
    public void progress(long compared) {
      clock.count(compared - rows);
      rows = compared;
      pass.advance("auditing, " + clock.describe("", rows, shop.budget().brake()));
    }

    @Override
    public int rowsAtOnce() {
      return Math.min(throttle.rowsAtOnce(), shop.budget().rowsAtOnce());
    }

    @Override
    public void rest(long read, long sourceNanos, long elapsedNanos) throws InterruptedException {
      long start = System.nanoTime() - elapsedNanos;
      shop.budget().rest(read, sourceNanos, elapsedNanos);
      throttle.rest(read, 0, System.nanoTime() - start);
    }
  }

  /** Returns whether the store now equals its mirror. */
  private boolean auditSink(TablePass pass, Sink sink) throws InterruptedException {
    Store store = pass.servers().store();
    Verdict verdict =
        new SinkVerification(
                shop.pipeline(),
                pass.publication().plan(),
                store,
                true,
                new Throttle(schedule.rowsPerSecond()),
                progress -> pass.advance("auditing, " + progress),
                finding -> {})
            .run(sink);
    if (verdict.repaired() > 0) {
      LOG.warn("{}: the audit has repaired {} wrong row(s)", verdict.target(), verdict.repaired());
      store.targetStates().countAuditRepairs(verdict.target(), verdict.repaired());
    }
    if (!verdict.undecided().isEmpty()) {
      LOG.warn("{}: the audit could not finish. {}", verdict.target(), verdict.undecided());
    }
    return verdict.right();
  }
}
