package dev.sluice.database.write;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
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

  /** Fewer rows are looked up as soon as the mirror's last key is. */
  private static final int MANY_ROWS = 100;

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
  List<Outcome.Rejected> write(TableBatch batch, RefusalBudget budget) {
    Collection<Outcome> outcomes = batch.outcomes();
    List<Outcome.Rejected> refused = new ArrayList<>();
    boolean allNew = storesAsGiven() && followLastKey(outcomes);
    for (List<Outcome> some :
        allNew
            ? List.of(outcomes.stream().filter(Outcome.Kept.class::isInstance).toList())
            : Iterables.partition(outcomes, ROWS_AT_ONCE)) {
      List<Key> keys = some.stream().map(Outcome::key).toList();
      Map<Key, @Nullable Object[]> before = allNew ? Map.of() : read(keys);
      List<Outcome.Rejected> unfit = new TableWriter(store, plan, any -> true, budget).write(some);
      refused.addAll(unfit);
      Map<Key, @Nullable Object[]> after =
          unfit.isEmpty() && storesAsGiven() ? kept(some) : read(keys);
      // Deletes come first, for a reader to which 'K1' and 'k1' are one key.
      before.forEach(
          (key, row) -> {
            if (!after.containsKey(key)) {
              packer.add(new Delta(row, null));
            }
          });
      after.forEach(
          (key, row) -> {
            @Nullable Object[] old = before.get(key);
            if (!Arrays.deepEquals(old, row)) {
              if (old != null) {
                batch.withheld().forEach(column -> old[plan.outputs().indexOf(column)] = null);
              }
              packer.add(new Delta(old, row));
            }
          });
    }
    packer.flush();
    return refused;
  }

  /**
   * Whether a row need not be read back. A server may take two keys for one, stamp a marked row,
   * drop a zero's sign, respell JSON, and give a computed decimal another scale.
   */
  private boolean storesAsGiven() {
    return plan.keysCompareExactly()
        && !plan.marksDeletes()
        && plan.outputs().stream()
            .allMatch(
                output -> {
                  ColumnType type = output.stored().type();
                  return type.family() != Family.REAL
                      && type.sql() != SqlType.JSON
                      && (type.family() != Family.DECIMAL || output.copies());
                });
  }

  /**
   * Whether they are many, and each has a higher number for its key than the mirror holds, as in a
   * first copy.
   */
  private boolean followLastKey(Collection<Outcome> outcomes) {
    if (outcomes.size() < MANY_ROWS || plan.keySize() != 1 || plan.shard() != null) {
      return false;
    }
    long lowest =
        outcomes.stream()
            .mapToLong(
                outcome -> outcome.key().values()[0] instanceof Long id ? id : Long.MIN_VALUE)
            .min()
            .orElseThrow();
    return lowest != Long.MIN_VALUE
        && mirror.endKeys().stream()
            .allMatch(end -> end.values()[0] instanceof Long id && id < lowest);
  }

  private static Map<Key, @Nullable Object[]> kept(List<Outcome> outcomes) {
    Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>();
    for (Outcome outcome : outcomes) {
      if (outcome instanceof Outcome.Kept kept) {
        rows.put(kept.key(), kept.row());
      }
    }
    return rows;
  }

  private Map<Key, @Nullable Object[]> read(List<Key> keys) {
    Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>();
    mirror.lookUp(keys, row -> rows.put(Key.of(row, plan.keySize()), row));
    return rows;
  }
}
