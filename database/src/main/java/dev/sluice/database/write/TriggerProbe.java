package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a trigger that refuses some rows from one that refuses all, which would otherwise empty the
 * table one reject at a time. Each trial is a transaction of its own, and is rolled back.
 */
record TriggerProbe(Store store, Plan plan, long packetBytes) {
  private static final int SAMPLE = 50;

  /** Whether the table takes one of its own rows or of these, or has none to lose. */
  boolean takesAnyRow(Collection<Outcome> offered) {
    List<Outcome> trials = heldRows();
    if (trials.isEmpty()) {
      return true;
    }
    Iterables.limit(Iterables.filter(offered, Outcome.Kept.class), SAMPLE).forEach(trials::add);
    return trials.stream().anyMatch(this::takes);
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
  private boolean takes(Outcome row) {
    TableWriter writer = new TableWriter(store, plan, packetBytes, true);
    store.session().execute("BEGIN");
    try {
      writer.write(List.of(new Outcome.Deleted(row.key())));
      return writer.write(List.of(row)).isEmpty();
    } catch (DatabaseException e) {
      if (Fault.of(e) == Fault.PASSING) {
        throw e;
      }
      return false;
    } finally {
      store.session().execute("ROLLBACK");
    }
  }
}
