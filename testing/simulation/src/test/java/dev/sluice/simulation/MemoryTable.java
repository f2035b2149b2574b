package dev.sluice.simulation;

import com.google.common.collect.Maps;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One state of the source table. Every column holds integers, and the first is the key. */
record MemoryTable(List<String> columns, NavigableMap<Long, Object[]> rows) {
  static final TableName NAME = new TableName("raw", "t");

  TableSchema schema() {
    return new TableSchema(
        NAME,
        columns.stream()
            .map(name -> new Column(name, ColumnType.of(SqlType.INT), !name.equals("id")))
            .toList(),
        List.of(new Index("PRIMARY", true, true, List.of(new Index.Part("id", 0)))),
        0,
        false,
        true,
        "");
  }

  /** As a SELECT of these columns gives them. */
  NavigableMap<Long, Object[]> select(List<String> names) {
    if (!columns.containsAll(names)) {
      throw new DatabaseException(new SQLException("Unknown column", "42S22", 1054));
    }
    int[] places = names.stream().mapToInt(columns::indexOf).toArray();
    return new TreeMap<>(Maps.transformValues(rows, row -> pick(row, places)));
  }

  static Object[] pick(Object[] row, int[] places) {
    return Arrays.stream(places).mapToObj(place -> row[place]).toArray();
  }
}
