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

/**
 * One state of the source table and its parent. Every column holds integers, and the first is the
 * key.
 *
 * @param parents each parent row's root, by its key
 * @param created rises with each ALTER, as the table's time of creation does
 */
record MemoryTable(
    List<String> columns,
    NavigableMap<Long, Object[]> rows,
    NavigableMap<Long, Long> parents,
    int created) {
  /**
   * These never change, so the table never has to stop. Their own type keeps a guess at renames off
   * them.
   */
  static final List<String> FIXED = List.of("id", "age", "parent");

  static final TableName NAME = new TableName("raw", "t");
  static final TableSchema PARENT =
      schema(new TableName("raw", "parent"), List.of("id", "root"), 0);
  static final TableSchema ROOT = schema(new TableName("raw", "root"), List.of("id"), 0);

  TableSchema schema() {
    return schema(NAME, columns, created);
  }

  private static TableSchema schema(TableName name, List<String> columns, int created) {
    return new TableSchema(
        name,
        columns.stream()
            .map(
                column ->
                    new Column(
                        column,
                        ColumnType.of(FIXED.contains(column) ? SqlType.BIGINT : SqlType.INT),
                        !column.equals("id")))
            .toList(),
        List.of(new Index("PRIMARY", true, true, List.of(new Index.Part("id", 0)))),
        0,
        false,
        true,
        "" + created);
  }

  /** As a SELECT of these columns gives them. */
  NavigableMap<Long, Object[]> select(List<String> names) {
    if (!columns.containsAll(names)) {
      throw new DatabaseException(new SQLException("Unknown column", "42S22", 1054));
    }
    int[] places = names.stream().mapToInt(columns::indexOf).toArray();
    return new TreeMap<>(Maps.transformValues(rows, row -> pick(row, places)));
  }

  /** A negative place gives NULL. */
  static Object[] pick(Object[] row, int[] places) {
    return Arrays.stream(places).mapToObj(place -> place < 0 ? null : row[place]).toArray();
  }
}
