package dev.sluice.hbase;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.store.Cells;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.RowKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A mirror's rows. */
public final class RowView implements MirrorView {
  /** The server's errors for a literal that is no value of its column's type or character set. */
  private static final Set<Integer> NO_SUCH_VALUE =
      Set.of(1267, 1270, 1271, 1292, 1300, 1525, 3854, 3988);

  private static final ColumnType ANY_TEXT = ColumnType.text(1, "utf8mb4_bin");

  private final Plan plan;
  private final Layout layout;
  private final RowFormat format;
  private final TableReader mirror;

  public RowView(Session session, Plan plan) {
    this.plan = plan;
    this.layout = Layout.of(plan);
    this.format = new RowFormat(layout);
    this.mirror = TableReader.ofTarget(session, plan, plan.target());
    mirror.limitChunks(2_000);
  }

  @Override
  public String table() {
    return layout.sink().name();
  }

  @Override
  public Map<RowKey, Cells> read(Collection<RowKey> keys) {
    Map<RowKey, Cells> rows = new HashMap<>();
    lookUp(keys.stream().flatMap(key -> format.key(key).stream()).toList(), rows);
    // The server also finds 'K1' for 'k1', which are two rows to HBase.
    rows.keySet().retainAll(Set.copyOf(keys));
    return rows;
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    Key after = null;
    do {
      KeyedRows.Chunk chunk = mirror.chunk(after, null);
      Map<RowKey, Cells> rows = new HashMap<>();
      chunk.rows().forEach(row -> rows.put(format.rowKey(row), format.cells(row)));
      visitor.visit(rows);
      after = chunk.continueAfter();
    } while (after != null);
  }

  @Override
  public String show(RowKey key) {
    return format
        .key(key)
        .map(values -> values.show(plan.storedColumns()))
        .orElseGet(() -> "row " + Values.show(Values.text(key.bytes(), ANY_TEXT), ANY_TEXT));
  }

  /** Someone else's row in HBase can have any key, even one that the server refuses to look for. */
  private void lookUp(List<Key> keys, Map<RowKey, Cells> rows) {
    try {
      mirror.lookUp(keys, row -> rows.put(format.rowKey(row), format.cells(row)));
    } catch (DatabaseException e) {
      if (!NO_SUCH_VALUE.contains(e.code())) {
        throw e;
      }
      if (keys.size() > 1) {
        keys.forEach(key -> lookUp(List.of(key), rows));
      }
    }
  }
}
