package dev.sluice.database.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Store;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Changes rows of a target outside the lanes, while nothing else writes them. A sink is told of
 * each change.
 */
public record TargetRows(Store store, String pipeline, Plan plan) {
  /** Deletes the rows that meet a condition. */
  public void delete(String condition) {
    rewrite(condition, List.of(), row -> Outcome.none(Key.of(row, plan.keySize())));
  }

  /** Puts NULL in the plan's blank columns, wherever they hold a value. */
  public void emptyBlanks() {
    empty(
        plan.outputs().stream().filter(output -> output.origin() == Output.Origin.BLANK).toList(),
        "TRUE");
  }

  /** Puts NULL in some columns of every row. */
  public void emptyInAllRows(List<Output> outputs) {
    empty(outputs, "TRUE");
  }

  /** Puts NULL in some columns of the rows that are marked as deleted. */
  public void emptyInMarkedRows(List<Output> outputs) {
    empty(outputs, OwnColumns.DELETED_AT.name() + " IS NOT NULL");
  }

  private void empty(List<Output> blanks, String condition) {
    if (blanks.isEmpty()) {
      return;
    }
    rewrite(
        blanks.stream()
            .map(blank -> store.session().dialect().quote(blank.name()) + " IS NOT NULL")
            .collect(joining(" OR ", condition + " AND (", ")")),
        blanks.stream().filter(output -> output.mask() != null).toList(),
        (@Nullable Object[] row) -> {
          blanks.forEach(blank -> row[plan.outputs().indexOf(blank)] = null);
          return new Outcome.Kept(Key.of(row, plan.keySize()), row);
        });
    store.session().server().resample(plan.target().name());
  }

  /**
   * Writes outcomes with their rejects and counts, inside the caller's transaction. No view may
   * read the table.
   */
  public void write(List<Outcome> outcomes) {
    TableBatch batch = new TableBatch(plan);
    batch.add(outcomes);
    boolean hasRejects = store.targetStates().condition(plan.name()).hasRejects();
    List<Counts.Row> counts =
        new BatchWriter(store, pipeline)
            .write(batch, hasRejects, Capture.none(store), RefusalBudget.unlimited());
    if (!counts.isEmpty()) {
      store.counts().add(Counts.NO_LANE, counts);
    }
  }

  private void rewrite(
      String condition, List<Output> withheld, Function<@Nullable Object[], Outcome> change) {
    BatchWriter writer = new BatchWriter(store, pipeline);
    TableReader reader = TableReader.ofTarget(store.session(), plan, plan.target(), condition);
    Key after = null;
    do {
      KeyedRows.Chunk chunk = reader.chunk(after, null);
      TableBatch batch = new TableBatch(plan);
      batch.withhold(withheld);
      batch.add(chunk.rows().stream().map(change).toList());
      store
          .session()
          .inTransaction(
              () -> {
                var unused = store.targetStates().lock(plan.target().name().toString());
                writer.write(
                    batch,
                    false,
                    Capture.of(store, plan.target().name()),
                    RefusalBudget.unlimited());
              });
      after = chunk.continueAfter();
    } while (after != null);
  }
}
