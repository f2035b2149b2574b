package dev.sluice.database.write;

import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.pipeline.Account;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Offsets;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One lane's end in a MySQL or MariaDB target. */
public final class MySqlLaneTarget implements LaneTarget {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlLaneTarget.class);

  private final Store store;
  private final String pipeline;
  private final int lane;
  private final BatchWriter writer;

  public MySqlLaneTarget(Account target, String pipeline, int lane) {
    this.store = Store.open(target);
    this.pipeline = pipeline;
    this.lane = lane;
    this.writer = new BatchWriter(store, pipeline);
    // A writer that is paused or cut off must not hold its rows' locks against its successor.
    store.session().execute("SET wait_timeout = 60");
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
    while (true) {
      store.session().execute("BEGIN");
      if (!store.checkpoints().advance(pipeline, lane, from, to.sequence())) {
        store.session().execute("ROLLBACK");
        return false;
      }
      if (writeAll(batches)) {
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
  private boolean writeAll(List<TableBatch> batches) {
    List<Counts.Row> counts = new ArrayList<>();
    for (TableBatch batch : batches) {
      TargetStates.Condition condition = store.targetStates().condition(batch.target());
      if (condition.faulted() || !takeMessages(batch)) {
        continue;
      }
      try {
        counts.addAll(writer.write(batch, condition.hasRejects()));
      } catch (DatabaseException e) {
        writer.recover(batch, e).ifPresent(fault -> stop(batch.target(), fault));
        return false;
      }
    }
    if (!counts.isEmpty()) {
      store.counts().add(lane, counts);
    }
    return true;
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
