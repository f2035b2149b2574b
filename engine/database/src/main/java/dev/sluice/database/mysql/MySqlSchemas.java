package dev.sluice.database.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ListMultimap;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.SchemaScope;
import dev.sluice.database.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the schemas of tables from {@code information_schema}. */
record MySqlSchemas(Session session) {
  private record Header(TableName name, boolean versioned, String engine, String created) {}

  private record ColumnRow(Column column, String formula) {}

  private record IndexRow(
      String index,
      boolean unique,
      String method,
      @Nullable String column,
      int prefix,
      boolean descending) {}

  List<TableSchema> describe(String database, List<String> tables) {
    SchemaScope scope = new SchemaScope(session, database, tables);
    ListMultimap<String, Header> headers =
        scope.read(
            "TABLE_NAME, TABLE_SCHEMA, TABLE_TYPE, IFNULL(ENGINE, ''), IFNULL(CAST(CREATE_TIME AS CHAR), '')"
                + " FROM information_schema.TABLES",
            " AND TABLE_TYPE <> 'VIEW'",
            row ->
                new Header(
                    new TableName(row.getString(2), row.getString(1)),
                    row.getString(3).equals("SYSTEM VERSIONED"),
                    row.getString(4),
                    row.getString(5)));
    if (headers.isEmpty()) {
      return List.of();
    }
    ListMultimap<String, ColumnRow> columns =
        scope.read(
            "* FROM information_schema.COLUMNS",
            " ORDER BY ORDINAL_POSITION",
            row ->
                new ColumnRow(
                    ColumnDeclarations.read(row),
                    Objects.requireNonNullElse(row.getString("GENERATION_EXPRESSION"), "")));
    ListMultimap<String, IndexRow> indexes =
        scope.read(
            "INDEX_NAME, NON_UNIQUE, INDEX_TYPE, COLUMN_NAME, SUB_PART, COLLATION, TABLE_NAME FROM information_schema.STATISTICS",
            " ORDER BY INDEX_NAME, SEQ_IN_INDEX",
            row ->
                new IndexRow(
                    row.getString(1),
                    row.getInt(2) == 0,
                    row.getString(3),
                    row.getString(4),
                    row.getInt(5),
                    "D".equals(row.getString(6))));
    return headers.entries().stream()
        .filter(header -> columns.containsKey(header.getKey()))
        .map(
            header ->
                schema(
                    header.getValue(), columns.get(header.getKey()), indexes.get(header.getKey())))
        .toList();
  }

  private static TableSchema schema(
      Header header, List<ColumnRow> columns, List<IndexRow> indexRows) {
    Set<String> periodEnds = new HashSet<>();
    columns.stream()
        .filter(row -> row.formula.equals("ROW END"))
        .forEach(row -> periodEnds.add(row.column.name()));
    int hidden = 0;
    if (header.versioned && periodEnds.isEmpty()) {
      periodEnds.add("row_end");
      hidden += 2;
    }
    List<Index> indexes = new ArrayList<>();
    for (List<IndexRow> rows :
        indexRows.stream()
            .collect(groupingBy(IndexRow::index, LinkedHashMap::new, toList()))
            .values()) {
      IndexRow first = rows.get(0);
      List<Index.Part> parts = new ArrayList<>();
      // A MEMORY table is small enough to be sorted, and its hash index finds a key.
      boolean ordered = first.method.equals("BTREE") || header.engine.equals("MEMORY");
      for (IndexRow row : rows) {
        if (row.column == null) {
          // MySQL keeps a functional index's hidden column out of the binlog.
          ordered = false;
        } else if (!periodEnds.contains(row.column)) {
          parts.add(new Index.Part(row.column, ordered ? row.prefix : 0));
        }
      }
      if (first.method.equals("HASH") && !header.engine.equals("MEMORY")) {
        hidden++;
      }
      List<String> descending =
          rows.stream()
              .filter(row -> row.unique && row.descending)
              .map(IndexRow::column)
              .filter(Objects::nonNull)
              .toList();
      Index index =
          new Index(
              first.index, first.unique, ordered, parts, descending.isEmpty() ? null : descending);
      indexes.add(index.primary() ? 0 : indexes.size(), index);
    }
    return new TableSchema(
        header.name,
        withZones(columns),
        indexes,
        hidden,
        header.versioned,
        Set.of("InnoDB", "ROCKSDB").contains(header.engine),
        header.created);
  }

  /**
   * Marks the virtual columns that read a TIMESTAMP, convert a Unix time, or read such a column.
   */
  private static List<Column> withZones(List<ColumnRow> rows) {
    List<String> signs = new ArrayList<>(List.of("unix_timestamp", "from_unixtime"));
    rows.stream()
        .filter(row -> row.column.type().sql() == SqlType.TIMESTAMP)
        .forEach(row -> signs.add(TableName.quote(row.column.name()).toLowerCase(Locale.ROOT)));
    List<Column> columns = new ArrayList<>();
    for (ColumnRow row : rows) {
      Column column = row.column;
      if (column.fill() == Column.Fill.VIRTUAL
          && signs.stream().anyMatch(row.formula.toLowerCase(Locale.ROOT)::contains)) {
        column = new Column(column.name(), column.type(), column.nullable(), Column.Fill.ZONED);
        signs.add(TableName.quote(column.name()).toLowerCase(Locale.ROOT));
      }
      columns.add(column);
    }
    return columns;
  }
}
