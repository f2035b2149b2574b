package dev.sluice.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.sluice.core.lane.LaneOrder;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.write.LaneTarget;
import dev.sluice.database.write.TableBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies one lane's records in order, whatever order they arrive in. It has its own thread, so
 * that all that arrives during one transaction goes into the next, and a slow target blocks no
 * executor.
 */
public final class LaneWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LaneWriter.class);

  /** How often the checkpoint is read again while records wait at a gap. */
  private static final long GAP_MILLIS = 500;

  /** An idle connection is used before the server drops it. */
  private static final long IDLE_MILLIS = 45_000;

  private static final long RETRY_MILLIS = 1_000;
  private static final int ROUNDS_TO_RECONNECT = 20;

  /** Finds a plan by its id. */
  public interface PlanSource {
    Plan find(String id) throws InterruptedException;
  }

  /** Is told, once, whether a record is in the target or must be replayed. */
  public interface Receipt {
    void settle(boolean applied);
  }

  private record Held(Cleaning.Done record, Receipt receipt) {}

  private record Uncleaned(Cleaning.Failed record, Receipt receipt) {}

  private record OpenBatch(String planId, TableBatch batch) {}

  private final LaneOrder<Held> order = new LaneOrder<>();

  /** Guarded by the order's lock. */
  private final List<Uncleaned> uncleaned = new ArrayList<>();

  private final TransactionSize size = new TransactionSize();
  private final Supplier<LaneTarget> connect;
  private final PlanSource plans;
  private @Nullable Thread thread;

  /** Absent while it is in doubt. */
  private @Nullable Mark knownCheckpoint;

  private @Nullable LaneTarget target;
  private String lastError = "";

  /** One without a thread, for a caller that runs {@link #applyNext} itself. */
  public LaneWriter(Supplier<LaneTarget> connect, PlanSource plans) {
    this.connect = connect;
    this.plans = plans;
  }

  static LaneWriter start(int lane, Supplier<LaneTarget> connect, PlanSource plans) {
    LaneWriter writer = new LaneWriter(connect, plans);
    Thread thread = new Thread(writer::run, "sluice-lane-" + lane);
    writer.thread = thread;
    thread.setDaemon(true);
    thread.start();
    return writer;
  }

  public void offer(Cleaning record, Receipt receipt) {
    Optional<Held> displaced = Optional.empty();
    synchronized (order) {
      if (record instanceof Cleaning.Done done) {
        displaced = order.hold(done.mark(), new Held(done, receipt));
      } else if (record instanceof Cleaning.Failed failed) {
        uncleaned.add(new Uncleaned(failed, receipt));
      }
      order.notifyAll();
    }
    displaced.ifPresent(held -> held.receipt.settle(false));
  }

  @Override
  public void close() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Has the checkpoint read again, since another writer may have moved it. */
  public void doubtCheckpoint() {
    knownCheckpoint = null;
  }

  /**
   * Settles the records that the checkpoint has passed, and applies one transaction's worth of
   * those that follow it.
   *
   * @return false if there were none to apply
   */
  public boolean applyNext() throws InterruptedException {
    Mark checkpoint = knownCheckpoint == null ? connected().checkpoint() : knownCheckpoint;
    List<Held> passed;
    List<Cleaning.Done> next;
    synchronized (order) {
      passed = order.release(checkpoint);
      next = applicable(checkpoint);
    }
    passed.forEach(held -> held.receipt.settle(true));
    sendBackUncleaned(checkpoint);
    // A write that fails may still have been committed.
    doubtCheckpoint();
    knownCheckpoint = next.isEmpty() ? checkpoint : apply(checkpoint, next);
    return !next.isEmpty();
  }

  private void run() {
    try {
      while (true) {
        try {
          awaitRecords();
          drain();
        } catch (RuntimeException e) {
          LOG.debug("A write failed", e);
          disconnect();
          boolean again = !lastError.isEmpty();
          report(String.valueOf(e.getMessage()));
          Thread.sleep(again ? RETRY_MILLIS : 20);
        }
      }
    } catch (InterruptedException e) {
      disconnect();
    }
  }

  private void awaitRecords() throws InterruptedException {
    synchronized (order) {
      while (order.isEmpty() && uncleaned.isEmpty()) {
        order.wait();
      }
    }
  }

  /** Applies records for as long as they keep coming, reading the checkpoint only when in doubt. */
  private void drain() throws InterruptedException {
    doubtCheckpoint();
    int idleRounds = 0;
    while (true) {
      if (applyNext() || awaitNext(requireNonNull(knownCheckpoint))) {
        idleRounds = 0;
        continue;
      }
      doubtCheckpoint();
      if (++idleRounds == ROUNDS_TO_RECONNECT) {
        // After a failover the old server may live on, with a checkpoint that nobody moves.
        disconnect();
        idleRounds = 0;
      }
    }
  }

  /** Returns the checkpoint as it then stands, which another writer may have moved instead. */
  private Mark apply(Mark checkpoint, List<Cleaning.Done> records) throws InterruptedException {
    LaneTarget lane = connected();
    Mark end = Iterables.getLast(records).mark();
    List<TableBatch> batches = batches(records);
    Stopwatch watch = Stopwatch.createStarted();
    boolean applied = lane.apply(checkpoint, end, batches);
    size.learn(records.stream().mapToInt(each -> each.outcomes().size()).sum(), watch.elapsed());
    lastError = "";
    return applied ? end : lane.checkpoint();
  }

  /** Says why records could not be cleaned, and has them replayed after a pause. */
  private void sendBackUncleaned(Mark checkpoint) throws InterruptedException {
    List<Uncleaned> taken;
    synchronized (order) {
      taken = List.copyOf(uncleaned);
      uncleaned.clear();
    }
    Predicate<Uncleaned> passed = each -> each.record.mark().compareTo(checkpoint) <= 0;
    Optional<Uncleaned> needed = taken.stream().filter(passed.negate()).findFirst();
    if (needed.isPresent()) {
      report(needed.get().record.reason());
      Thread.sleep(RETRY_MILLIS);
    }
    taken.forEach(each -> each.receipt.settle(passed.test(each)));
  }

  /** Returns false after a wait, or a wake-up, that brought no record to apply. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, reading the checkpoint in between.
  private boolean awaitNext(Mark checkpoint) throws InterruptedException {
    synchronized (order) {
      if (applicable(checkpoint).isEmpty() && uncleaned.isEmpty()) {
        order.wait(order.isEmpty() ? IDLE_MILLIS : GAP_MILLIS);
      }
      return !applicable(checkpoint).isEmpty();
    }
  }

  private List<Cleaning.Done> applicable(Mark checkpoint) {
    List<Cleaning.Done> records = new ArrayList<>();
    int rows = 0;
    for (Held held : order.next(checkpoint)) {
      if (rows >= size.rows()) {
        break;
      }
      records.add(held.record);
      rows += held.record.outcomes().size();
    }
    return records;
  }

  /**
   * Records that can meet in one row are merged for as long as they share a plan, unless they are a
   * JSON topic's.
   */
  private List<TableBatch> batches(List<Cleaning.Done> records) throws InterruptedException {
    List<TableBatch> batches = new ArrayList<>();
    Map<String, OpenBatch> openByRows = new HashMap<>();
    for (Cleaning.Done record : records) {
      Plan plan = plans.find(record.planId());
      String rows = plan.sharesKeys() ? plan.target().name().toString() : plan.name();
      OpenBatch open = openByRows.get(rows);
      if (open == null || !open.planId.equals(record.planId()) || record.messages() != null) {
        open = new OpenBatch(record.planId(), new TableBatch(plan, record.messages()));
        openByRows.put(rows, open);
        batches.add(open.batch);
      }
      open.batch.add(record.outcomes());
      if (record.fault() != null) {
        open.batch.fail(record.fault());
      }
      if (record.deferral() != null) {
        open.batch.add(record.deferral());
      }
    }
    batches.forEach(TableBatch::sortByKey);
    return batches;
  }

  private LaneTarget connected() {
    if (target == null) {
      target = connect.get();
    }
    return target;
  }

  private void disconnect() {
    if (target != null) {
      target.close();
      target = null;
    }
  }

  /** Tells the log once, and {@code status} each time. */
  private void report(String failure) {
    String error = failure.lines().findFirst().orElse("");
    if (!error.equals(lastError)) {
      LOG.warn("Changes cannot be applied, and will be retried: {}", error);
      lastError = error;
    }
    try {
      connected().noteError(error);
    } catch (RuntimeException e) {
      disconnect();
    }
  }
}
