package dev.sluice.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.LaneOrder;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.write.LaneTarget;
import dev.sluice.database.write.TableBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies one lane's records in order, whatever order they arrive in. It has its own thread, so
 * that all that arrives during one transaction goes into the next, and a slow target blocks no
 * executor.
 */
final class LaneWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LaneWriter.class);
  private static final int TRANSACTION_ROWS = 40_000;

  /** How often the checkpoint is read again while records wait at a gap. */
  private static final long GAP_MILLIS = 500;

  /** An idle connection is used before the server drops it. */
  private static final long IDLE_MILLIS = 45_000;

  /** Finds a plan by its id. */
  interface PlanSource {
    Plan find(String id) throws InterruptedException;
  }

  /** Is told, once, whether a record is in the target or was displaced by a copy of itself. */
  interface Receipt {
    void settle(boolean applied);
  }

  private record Held(CleanRecord record, Receipt receipt) {}

  private final LaneOrder<Held> order = new LaneOrder<>();
  private final Supplier<LaneTarget> connect;
  private final PlanSource plans;
  private final Thread thread;
  private @Nullable LaneTarget target;
  private String lastError = "";

  private LaneWriter(int lane, Supplier<LaneTarget> connect, PlanSource plans) {
    this.connect = connect;
    this.plans = plans;
    this.thread = new Thread(this::run, "sluice-lane-" + lane);
  }

  static LaneWriter start(int lane, Supplier<LaneTarget> connect, PlanSource plans) {
    LaneWriter writer = new LaneWriter(lane, connect, plans);
    writer.thread.setDaemon(true);
    writer.thread.start();
    return writer;
  }

  void offer(CleanRecord record, Receipt receipt) {
    Optional<Held> displaced;
    synchronized (order) {
      displaced = order.hold(record.mark(), new Held(record, receipt));
      order.notifyAll();
    }
    displaced.ifPresent(held -> held.receipt.settle(false));
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        try {
          awaitRecords();
          drain();
        } catch (RuntimeException e) {
          disconnect();
          boolean again = !lastError.isEmpty();
          report(e);
          Thread.sleep(again ? 1_000 : 20);
        }
      }
    } catch (InterruptedException e) {
      disconnect();
    }
  }

  private void awaitRecords() throws InterruptedException {
    synchronized (order) {
      while (order.isEmpty()) {
        order.wait();
      }
    }
  }

  /** Applies records for as long as they keep coming, reading the checkpoint only when in doubt. */
  private void drain() throws InterruptedException {
    LaneTarget lane = connected();
    Mark checkpoint = lane.checkpoint();
    while (true) {
      List<Held> passed;
      synchronized (order) {
        passed = order.release(checkpoint);
      }
      passed.forEach(held -> held.receipt.settle(true));
      List<CleanRecord> next = awaitNext(checkpoint);
      if (next.isEmpty()) {
        checkpoint = lane.checkpoint();
      } else {
        Mark end = Iterables.getLast(next).mark();
        checkpoint = lane.apply(checkpoint, end, batches(next)) ? end : lane.checkpoint();
        lastError = "";
      }
    }
  }

  /** One transaction's worth of records, or none after a wait or a wake-up that brought none. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, reading the checkpoint in between.
  private List<CleanRecord> awaitNext(Mark checkpoint) throws InterruptedException {
    synchronized (order) {
      if (applicable(checkpoint).isEmpty()) {
        order.wait(order.isEmpty() ? IDLE_MILLIS : GAP_MILLIS);
      }
      return applicable(checkpoint);
    }
  }

  private List<CleanRecord> applicable(Mark checkpoint) {
    List<CleanRecord> records = new ArrayList<>();
    int rows = 0;
    for (Held held : order.next(checkpoint)) {
      List<Outcome> outcomes = held.record.outcomes();
      if (outcomes == null || rows >= TRANSACTION_ROWS) {
        break;
      }
      records.add(held.record);
      rows += outcomes.size();
    }
    return records;
  }

  /** Records that can meet in one row are merged for as long as they share a plan. */
  private List<TableBatch> batches(List<CleanRecord> records) throws InterruptedException {
    List<TableBatch> batches = new ArrayList<>();
    Map<String, Map.Entry<String, TableBatch>> open = new HashMap<>();
    for (CleanRecord record : records) {
      Plan plan = plans.find(record.planId());
      String rows = plan.sharesKeys() ? plan.target().name().toString() : plan.name();
      Map.Entry<String, TableBatch> batch = open.get(rows);
      if (batch == null || !batch.getKey().equals(record.planId())) {
        batch = Map.entry(record.planId(), new TableBatch(plan));
        open.put(rows, batch);
        batches.add(batch.getValue());
      }
      batch.getValue().add(requireNonNull(record.outcomes()));
    }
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

  private void report(RuntimeException failure) {
    LOG.debug("A write failed", failure);
    String error = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    if (!error.equals(lastError)) {
      LOG.warn("A write to the target failed, and will be retried: {}", error);
      lastError = error;
    }
    try {
      connected().noteError(error);
    } catch (RuntimeException e) {
      disconnect();
    }
  }
}
