package dev.sluice.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.store.Cells;
import dev.sluice.store.MirrorView;
import dev.sluice.store.Parcel;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowKey;
import dev.sluice.store.Stores;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A mirror's rows, as a store that holds rows spells them. */
public final class RowView implements MirrorView {
  /**
   * MySQL's errors for a literal that is no value of its column's type or character set.
   * PostgreSQL's are of the class 22.
   */
  private static final Set<Integer> NO_SUCH_VALUE =
      Set.of(1267, 1270, 1271, 1292, 1300, 1525, 3854, 3988);

  private static final ColumnType ANY_TEXT = ColumnType.text(1, "utf8mb4_bin");

  private final Plan plan;

  private final RowFormat format;
  private final TableReader mirror;

  public RowView(Session session, Plan plan, RowFormat format) {
    this.plan = plan;
    this.format = format;
    this.mirror = TableReader.ofTarget(session, plan, plan.target());
    mirror.limitChunks(2_000);
  }

  @Override
  public String table() {
    return requireNonNull(plan.sink()).name();
  }

  @Override
  public Map<RowKey, Cells> read(Collection<RowKey> keys) {
    Map<RowKey, Cells> rows = new HashMap<>();
    lookUp(keys.stream().flatMap(key -> format.key(key).stream()).toList(), rows);
    // The server also finds 'K1' for 'k1', which are two rows to the store.
    rows.keySet().retainAll(Set.copyOf(keys));
    return rows;
  }

  @Override
  public void scan(Consumer<Map<RowKey, Cells>> visitor) {
    Key after = null;
    do {
      KeyedRows.Chunk chunk = mirror.chunk(after, null);
      Map<RowKey, Cells> rows = new HashMap<>();
      chunk.rows().forEach(row -> rows.put(format.rowKey(row), format.cells(row)));
      visitor.accept(rows);
      after = chunk.continueAfter();
    } while (after != null);
  }

  @Override
  public Set<RowKey> changedBy(Parcel parcel) {
    RowFormat theirs = Stores.holding(parcel.layout().sink()).orElseThrow().format(parcel.layout());
    return parcel.deltas().stream().map(delta -> theirs.rowKey(delta.row())).collect(toSet());
  }

  @Override
  public String show(RowKey key) {
    return format
        .key(key)
        .map(values -> values.show(plan.storedColumns()))
        .orElseGet(() -> "row " + Values.show(Values.text(key.bytes(), ANY_TEXT), ANY_TEXT));
  }

  /**
   * Someone else's row in the store can have any key, even one that the server refuses to look for.
   */
  private void lookUp(List<Key> keys, Map<RowKey, Cells> rows) {
    try {
      mirror.lookUp(keys, row -> rows.put(format.rowKey(row), format.cells(row)));
    } catch (DatabaseException e) {
      if (!NO_SUCH_VALUE.contains(e.code()) && !e.state().startsWith("22")) {
        throw e;
      }
      if (keys.size() > 1) {
        keys.forEach(key -> lookUp(List.of(key), rows));
      }
    }
  }
}
