package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.store.Delta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes batches with their rejects, inside the caller's transaction. */
final class BatchWriter {
  private final Store store;
  private final String pipeline;

  BatchWriter(Store store, String pipeline) {
    this.store = store;
    this.pipeline = pipeline;
  }

  /** Returns what is to be added to the counts. */
  List<Counts.Row> write(
      TableBatch batch, boolean hasRejects, Capture capture, RefusalBudget budget) {
    Plan plan = batch.plan();
    if (plan.keyless()) {
      writeKeyless(batch, capture);
      return batch.counts(0);
    }
    List<Outcome.Rejected> refused =
        plan.sink() == null
            ? new TableWriter(store, plan, batch::isProbed, budget).write(batch.outcomes(), capture)
            : new MirrorWriter(store, plan, new Packer(store, pipeline, plan)).write(batch, budget);
    if (hasRejects) {
      List<String> ids =
          batch.outcomes().stream().map(outcome -> Rejects.id(outcome.key())).toList();
      Lists.partition(ids, Rejects.PAGE)
          .forEach(some -> store.rejects().remove(batch.target(), some));
    }
    List<Rejects.Row> rejects = new ArrayList<>();
    for (Outcome outcome : Iterables.concat(batch.outcomes(), refused)) {
      if (outcome instanceof Outcome.Rejected reject) {
        rejects.add(Rejects.Row.of(reject, plan.keyColumns()));
      }
    }
    record(batch.target(), rejects);
    return batch.counts(refused.size());
  }

  /**
   * Rolls back after a failed write, and finds out whether the table is at fault.
   *
   * @return why the table refuses every row, or empty if the batch is to be written again
   * @throws DatabaseException the failure, if it is a passing one
   */
  Optional<String> recover(TableBatch batch, DatabaseException failure) {
    if (Fault.of(failure) == Fault.PASSING) {
      throw failure;
    }
    store.session().execute("ROLLBACK");
    if (!Fault.of(failure).blamesRow()) {
      return Optional.of(String.valueOf(failure.getMessage()));
    }
    if (batch.isProbed(failure.id())
        || new RefusalProbe(store, batch.plan(), failure).hitsEveryRow(batch.outcomes())) {
      // The server's text may quote a value.
      return Optional.of("a trigger or a constraint raises error " + failure.id());
    }
    batch.markProbed(failure.id());
    return Optional.empty();
  }

  void record(String target, List<Rejects.Row> rejects) {
    Lists.partition(rejects, 200).forEach(some -> store.rejects().add(target, some));
  }

  private void writeKeyless(TableBatch batch, Capture capture) {
    if (batch.plan().passesOn()) {
      passOn(batch);
    } else {
      new CopiesWriter(store, batch.plan(), capture).write(batch.outcomes());
    }
    Map<String, Rejects.Row> rejects = new HashMap<>();
    for (Outcome outcome : batch.outcomes()) {
      if (outcome instanceof Outcome.Cleared && batch.plan().passesOn()) {
        rejects.clear();
        store.rejects().clear(batch.target());
      } else if (outcome instanceof Outcome.Rejected reject) {
        Rejects.Row row = Rejects.Row.withoutKey(reject);
        rejects.put(row.id(), row);
      }
    }
    if (!rejects.isEmpty()) {
      store.rejects().remove(batch.target(), List.copyOf(rejects.keySet()));
      record(batch.target(), List.copyOf(rejects.values()));
    }
  }

  /** Rows without a key have no mirror. */
  private void passOn(TableBatch batch) {
    Packer packer = new Packer(store, pipeline, batch.plan());
    for (Outcome outcome : batch.outcomes()) {
      if (outcome instanceof Outcome.Kept kept) {
        packer.add(new Delta(null, kept.row()));
      } else if (outcome instanceof Outcome.Retracted retracted) {
        packer.add(new Delta(retracted.row(), null));
      } else if (outcome instanceof Outcome.Cleared) {
        packer.add(Delta.TRUNCATE);
      }
    }
    packer.flush();
  }
}
