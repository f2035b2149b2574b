package dev.sluice.hbase;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.store.Cells;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.Parcel;
import dev.sluice.store.RowKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mirror's counts: a row for each value, with a cell for each counter that gives it. */
public final class CountView implements MirrorView {
  private static final int VALUES_AT_ONCE = 500;

  private final Session session;
  private final TableName mirror;
  private final String table;
  private final List<String> counters;

  public CountView(Session session, TableName mirror, Layout layout) {
    this.session = session;
    this.mirror = mirror;
    this.table = tableOf(layout.sink().name());
    this.counters = Counters.among(layout.columns());
  }

  /** The HBase table with the counts of another table's rows. */
  static String tableOf(String table) {
    return table + "_counts";
  }

  @Override
  public String table() {
    return table;
  }

  @Override
  public Map<RowKey, Cells> read(Collection<RowKey> keys) {
    Map<RowKey, Cells> rows =
        count(keys.stream().map(CountView::value).filter(String.class::isInstance).toList());
    rows.keySet().retainAll(Set.copyOf(keys));
    return rows;
  }

  @Override
  public void scan(Consumer<Map<RowKey, Cells>> visitor) {
    for (String counter : counters) {
      List<String> earlier = counters.subList(0, counters.indexOf(counter));
      for (List<Object> values = valuesAfter(counter, null);
          !values.isEmpty();
          values = valuesAfter(counter, values.get(values.size() - 1))) {
        Map<RowKey, Cells> rows = count(values);
        rows.values()
            .removeIf(
                cells ->
                    !cells.values().containsKey(counter)
                        || earlier.stream().anyMatch(cells.values()::containsKey));
        visitor.accept(rows);
      }
    }
  }

  @Override
  public Set<RowKey> changedBy(Parcel parcel) {
    Set<RowKey> values = new HashSet<>();
    List<Column> columns = parcel.layout().columns();
    for (Delta delta : parcel.deltas()) {
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        if (Counters.isCounter(column.name())
            && (delta.kind() != Delta.Kind.UPDATE || delta.changed(i))) {
          Stream.of(
                  delta.before() == null ? null : delta.before()[i],
                  delta.after() == null ? null : delta.after()[i])
              .filter(Objects::nonNull)
              .map(value -> RowKey.joining(List.of(HBaseFormat.spell(value, column.type()))))
              .forEach(values::add);
        }
      }
    }
    return values;
  }

  @Override
  public String show(RowKey key) {
    return "count of " + Values.show(value(key), Counters.TYPE);
  }

  /** Text, or bytes for a key that is no UTF-8 and so is nobody's value. */
  private static Object value(RowKey key) {
    return Values.text(key.parts(1).orElseThrow().get(0), Counters.TYPE);
  }

  private List<Object> valuesAfter(String counter, @Nullable Object after) {
    String column = column(counter);
    Sql sql =
        Sql.of(
            "SELECT DISTINCT "
                + column
                + " FROM "
                + session.name(mirror)
                + " WHERE "
                + column
                + (after == null
                    ? " IS NOT NULL"
                    : " > " + session.dialect().literal((String) after)));
    return session.list(sql.add(" ORDER BY 1 LIMIT " + VALUES_AT_ONCE), row -> row.getString(1));
  }

  /** The index treats 'a' and 'a ' as equal, so this groups by bytes to count them separately. */
  private Map<RowKey, Cells> count(List<Object> values) {
    Map<RowKey, Cells> rows = new HashMap<>();
    for (List<Object> some : Lists.partition(values, VALUES_AT_ONCE)) {
      for (String counter : counters) {
        List<Column> column = List.of(new Column(Counters.PREFIX + counter, Counters.TYPE, true));
        Sql sql =
            Sql.of(
                "SELECT %s, COUNT(*) FROM %s WHERE "
                    .formatted(
                        session.dialect().reader(column, Map.of()).selectList(),
                        session.name(mirror)));
        session
            .dialect()
            .keys(column, KeyOrder.plain(1), Map.of())
            .among(sql, some.stream().map(value -> new Key(new Object[] {value})).toList());
        session.stream(
            sql.add(" GROUP BY 1"),
            row -> {
              rows.computeIfAbsent(
                      RowKey.joining(List.of(row.getBytes(1))), key -> new Cells(new HashMap<>()))
                  .values()
                  .put(counter, Longs.toByteArray(row.getLong(2)));
              return true;
            });
      }
    }
    return rows;
  }

  private String column(String counter) {
    return session.dialect().quote(Counters.PREFIX + counter);
  }
}
