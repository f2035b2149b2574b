package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Values;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Offsets;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One lane's end in the target server. */
public final class ServerLaneTarget implements LaneTarget {
  private static final Logger LOG = LoggerFactory.getLogger(ServerLaneTarget.class);

  /** After too many refusals, a table's large batches are deferred untried for this long. */
  private static final Duration COOLING = Duration.ofSeconds(3);

  private final Store store;
  private final String pipeline;
  private final int lane;
  private final BatchWriter writer;
  private final Map<String, Instant> coolingUntil = new HashMap<>();

  /** Roughly what was put in each outbox since its size was last read. */
  private final Map<String, Long> packedBytes = new HashMap<>();

  public ServerLaneTarget(Account target, String pipeline, int lane) {
    this.store = Store.open(target);
    this.pipeline = pipeline;
    this.lane = lane;
    this.writer = new BatchWriter(store, pipeline);
    // A writer that is paused or cut off must not hold its rows' locks against its successor.
    store.session().waitingForLocks(1).endingWhenSilent(60);
  }

  @Override
  public Mark checkpoint() {
    List<Checkpoints.Row> lanes = store.checkpoints().all(pipeline);
    return lane < lanes.size() ? lanes.get(lane).mark() : Mark.NONE;
  }

  @Override
  public void noteError(String error) {
    store.checkpoints().noteError(pipeline, lane, error);
  }

  @Override
  public boolean apply(Mark from, Mark to, List<TableBatch> batches) {
    // A hold is stored together with the first rows that wait for it.
    Map<String, Deferrals.Hold> holds = new HashMap<>();
    batches.stream()
        .filter(this::overfillsOutbox)
        .forEach(batch -> holds.put(batch.target(), Deferrals.Hold.OUTBOX_FULL));
    batches.stream().filter(this::isCooling).forEach(TableBatch::deferAll);
    while (true) {
      store.session().execute("BEGIN");
      if (!store.checkpoints().advance(pipeline, lane, from, to.sequence())) {
        store.session().execute("ROLLBACK");
        return false;
      }
      if (writeAll(batches, holds)) {
        store.session().execute("COMMIT");
        return true;
      }
    }
  }

  @Override
  public void close() {
    store.close();
  }

  /** Returns false, having rolled back, when it must start over. */
  private boolean writeAll(List<TableBatch> batches, Map<String, Deferrals.Hold> holds) {
    List<Counts.Row> counts = new ArrayList<>();
    for (TableBatch batch : batches) {
      TableName table = batch.plan().target().name();
      TargetStates.Condition condition =
          store.targetStates().conditionOf(batch.target(), table.toString());
      String fault = batch.fault();
      if (fault != null) {
        stop(batch.target(), fault);
      }
      if (fault != null || condition.faulted()) {
        holds.remove(batch.target());
        continue;
      }
      if ((condition.held() || holds.containsKey(batch.target()))
          && (!batch.outcomes().isEmpty() || batch.messages() != null)) {
        batch.deferAll();
      }
      if (!takeMessages(batch)) {
        continue;
      }
      try {
        RefusalBudget budget = RefusalBudget.of(batch);
        Capture capture = condition.readByViews() ? Capture.of(store, table) : Capture.none(store);
        counts.addAll(writer.write(batch, condition.hasRejects(), capture, budget));
      } catch (RefusalBudget.Spent e) {
        store.session().execute("ROLLBACK");
        batch.deferAfter(
            Iterables.indexOf(batch.outcomes(), outcome -> outcome.key().equals(e.key)));
        coolingUntil.put(batch.target(), Instant.now().plus(COOLING));
        return false;
      } catch (DatabaseException e) {
        if (e.lockedOut()) {
          store.session().execute("ROLLBACK");
          if (holds.put(batch.target(), Deferrals.Hold.LOCKED) != null) {
            throw e;
          }
        } else {
          writer.recover(batch, e).ifPresent(cause -> stop(batch.target(), cause));
        }
        return false;
      }
      batch.deferrals().forEach(deferral -> store.deferrals().add(batch.target(), deferral));
    }
    holds.forEach(store.deferrals()::hold);
    if (!counts.isEmpty()) {
      store.counts().add(lane, counts);
    }
    return true;
  }

  private boolean isCooling(TableBatch batch) {
    return batch.outcomes().size() > RefusalBudget.REFUSALS
        && Instant.now().isBefore(coolingUntil.getOrDefault(batch.target(), Instant.MIN));
  }

  /** The outbox is measured only after each sixteenth of its limit, since that reads all of it. */
  private boolean overfillsOutbox(TableBatch batch) {
    if (batch.plan().sink() == null || batch.outcomes().isEmpty()) {
      return false;
    }
    long bytes = 1_024L * (1 + batch.plan().outputs().size() / 4);
    for (Outcome outcome : batch.outcomes()) {
      bytes +=
          Values.size(outcome instanceof Outcome.Kept kept ? kept.row() : outcome.key().values());
    }
    if (packedBytes.merge(batch.target(), bytes, Long::sum) < Outbox.MOST_BYTES / 16) {
      return false;
    }
    packedBytes.remove(batch.target());
    String mirror = batch.plan().target().name().table();
    // A table without a key would be sent again from its start, and so never reach a slow sink
    // whole.
    return store.outbox().bytes(mirror) > Outbox.MOST_BYTES
        && (!batch.plan().keyless() || store.outbox().trouble(mirror) != null);
  }

  /**
   * For a batch from a JSON topic: moves the entry's offset past its messages, and lists those that
   * were unreadable.
   *
   * @return false if they are not the next ones, because the batch before was discarded
   */
  private boolean takeMessages(TableBatch batch) {
    MessageRange range = batch.messages();
    if (range == null) {
      return true;
    }
    if (!store
        .offsets()
        .advance(
            new Offsets.Place(batch.target(), range.topicId(), range.partition()),
            range.from(),
            range.to())) {
      return false;
    }
    writer.record(
        batch.target(),
        range.unreadable().stream()
            .map(
                message -> {
                  String shown = "partition " + range.partition() + ", offset " + message.offset();
                  return Rejects.Row.withoutKey(
                      range.topicId() + shown, shown, message.column(), message.reason());
                })
            .toList());
    return true;
  }

  /** The bridge finds the fault, and reconciles the table once it is mended. */
  private void stop(String target, String fault) {
    LOG.debug("The target {} refuses every row: {}", target, fault);
    store.targetStates().claim(target, pipeline);
    store.targetStates().setFault(target, fault);
  }
}
