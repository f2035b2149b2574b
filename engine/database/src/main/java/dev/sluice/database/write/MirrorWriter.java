package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import dev.sluice.store.Delta;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a sink's mirror, and packs what that changed. So a replay sends nothing, and a row that
 * leaves the filter is sent as it last was.
 */
final class MirrorWriter {
  /** Bounds the old rows that are held at once. */
  private static final int ROWS_AT_ONCE = 500;

  private final Store store;
  private final Plan plan;

  private final Packer packer;
  private final TableReader mirror;

  MirrorWriter(Store store, Plan plan, Packer packer) {
    this.store = store;
    this.plan = plan;

    this.packer = packer;
    this.mirror = TableReader.ofTarget(store.session(), plan, plan.target());
  }

  /** Returns the kept rows that the mirror refused. */
  List<Outcome.Rejected> write(Collection<Outcome> outcomes, RefusalBudget budget) {
    List<Outcome.Rejected> refused = new ArrayList<>();
    for (List<Outcome> some : Iterables.partition(outcomes, ROWS_AT_ONCE)) {
      List<Key> keys = some.stream().map(Outcome::key).toList();
      Map<Key, @Nullable Object[]> before = read(keys);
      refused.addAll(new TableWriter(store, plan, any -> true, budget).write(some));
      Map<Key, @Nullable Object[]> after = read(keys);
      // Deletes come first, for a reader to which 'K1' and 'k1' are one key.
      before.forEach(
          (key, row) -> {
            if (!after.containsKey(key)) {
              packer.add(new Delta(row, null));
            }
          });
      after.forEach(
          (key, row) -> {
            if (!Arrays.deepEquals(before.get(key), row)) {
              packer.add(new Delta(before.get(key), row));
            }
          });
    }
    packer.flush();
    return refused;
  }

  private Map<Key, @Nullable Object[]> read(List<Key> keys) {
    Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>();
    mirror.lookUp(keys, row -> rows.put(Key.of(row, plan.keySize()), row));
    return rows;
  }
}
