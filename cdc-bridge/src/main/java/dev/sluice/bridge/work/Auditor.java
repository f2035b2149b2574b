package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.value.Key;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.proof.verify.SinkVerification;
import dev.sluice.proof.verify.Verdict;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proves each table right now and then, slowly, and mends and counts what is not. */
public final class Auditor implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);

  private final Pipeline pipeline;
  private final AuditSchedule schedule;
  private final Sequencer sequencer;
  private final AtomicReference<Instant> due;

  /**
   * Prepares an audit.
   *
   * @param due when the next pass starts; it outlives the session, so faults cannot put it off
   */
  public Auditor(
      Pipeline pipeline,
      AuditSchedule schedule,
      Sequencer sequencer,
      AtomicReference<Instant> due) {
    this.pipeline = pipeline;
    this.schedule = schedule;
    this.sequencer = sequencer;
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
          TablePass.run(pipeline, sequencer, publication, this::audit);
        }
      }
      due.set(Instant.now().plus(schedule.every()));
    }
  }

  private void audit(TablePass pass) throws InterruptedException {
    String target = pass.publication().table().target();
    TargetStates targets = pass.servers().store().targetStates();
    AtomicBoolean decided = new AtomicBoolean(true);
    pass.scan(
        "auditing, ",
        new Throttle(schedule.rowsPerSecond()),
        suspects -> {
          Optional<List<Difference>> confirmed =
              pass.confirm(suspects.stream().map(Difference::key).toList());
          List<Key> repaired = pass.repair(confirmed.orElse(List.of()));
          if (!repaired.isEmpty()) {
            LOG.warn("{}: the audit is repairing {} wrong row(s)", target, repaired.size());
            targets.countAuditRepairs(target, repaired.size());
            confirmed = pass.confirm(repaired);
          }
          if (confirmed.isEmpty() || !TablePass.wrongKeys(confirmed.get()).isEmpty()) {
            decided.set(false);
          }
        });
    long strays = pass.evictStrays();
    if (strays > 0) {
      targets.countAuditRepairs(target, strays);
    }
    Sink sink = pass.publication().table().entry().sink();
    if (decided.get() && (sink == null || !Stores.holdsRows(sink) || auditSink(pass, sink))) {
      pass.servers().store().recordVerdict(target, 0);
    }
  }

  /** Returns whether the store now equals its mirror. */
  private boolean auditSink(TablePass pass, Sink sink) throws InterruptedException {
    Store store = pass.servers().store();
    Verdict verdict;
    try {
      verdict =
          new SinkVerification(
                  pipeline,
                  pass.publication().plan(),
                  store,
                  true,
                  new Throttle(schedule.rowsPerSecond()),
                  progress -> pass.advance("auditing, " + progress),
                  finding -> {})
              .run(sink);
    } finally {
      pass.publication().table().setActivity("");
    }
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
