package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a bad row from a trigger that fails for every row with the same error, which would empty
 * the table one reject at a time. Each trial is a transaction of its own, and is rolled back.
 */
record RefusalProbe(Store store, Plan plan, DatabaseException refusal) {
  private static final int SAMPLE = 50;

  /** Whether the table has rows to lose, and refuses those and the offered ones alike. */
  boolean hitsEveryRow(Collection<Outcome> offered) {
    try {
      List<Outcome> trials = heldRows();
      if (trials.isEmpty()) {
        return false;
      }
      Iterables.limit(Iterables.filter(offered, Outcome.Kept.class), SAMPLE).forEach(trials::add);
      return trials.stream().allMatch(this::hits);
    } catch (DatabaseException e) {
      if (Fault.of(e) == Fault.PASSING) {
        throw e;
      }
      // A table whose rows cannot be read or deleted cannot be emptied either.
      return false;
    }
  }

  private List<Outcome> heldRows() {
    List<Outcome> held = new ArrayList<>();
    Consumer<@Nullable Object[]> hold =
        row -> held.add(new Outcome.Kept(Key.of(row, plan.keySize()), row));
    TableReader table = TableReader.ofTarget(store.session(), plan, plan.target());
    table.limitChunks(SAMPLE);
    table.lookUp(table.endKeys(), hold);
    table.chunk(null, null).rows().forEach(hold);
    return held;
  }

  /** The row is inserted anew, since a refused update is mended by the retry of its reject. */
  private boolean hits(Outcome row) {
    String reason = RefusedRow.reason(refusal);
    TableWriter writer = new TableWriter(store, plan, any -> true, RefusalBudget.unlimited());
    store.session().execute("BEGIN");
    try {
      writer.write(List.of(Outcome.none(row.key())));
      return writer.write(List.of(row)).stream().anyMatch(reject -> reject.reason().equals(reason));
    } finally {
      store.session().execute("ROLLBACK");
    }
  }
}
