package dev.sluice.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads schemas from {@code information_schema}. */
public final class Catalog {
  private final Session session;

  private record Header(TableName name, boolean versioned, String engine, String created) {}

  private record ColumnRow(Column column, String formula) {}

  private record IndexRow(
      String index,
      boolean unique,
      String method,
      @Nullable String column,
      int prefix,
      boolean descending) {}

  public Catalog(Session session) {
    this.session = session;
  }

  /** The table of this name, spelt as the server spells it. A view is no table. */
  public Optional<TableSchema> table(TableName name) {
    return describe(name.database(), List.of(name.table())).stream().findFirst();
  }

  /** Those of these tables that exist, by the server's spelling, in three queries a database. */
  public Map<TableName, TableSchema> describe(Set<TableName> names) {
    Map<TableName, TableSchema> schemas = new HashMap<>();
    byDatabase(names)
        .forEach(
            (database, tables) ->
                describe(database, tables).forEach(schema -> schemas.put(schema.name(), schema)));
    return schemas;
  }

  public boolean hasDatabase(String name) {
    return session
        .first("SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?", name)
        .isPresent();
  }

  public String comment(TableName name) {
    return attribute("TABLE_COMMENT", name);
  }

  public String engine(TableName name) {
    return attribute("ENGINE", name);
  }

  /** The tables of an engine that the account can see. */
  public List<TableName> tablesOf(String engine) {
    return session.list(
        Sql.of(
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE ENGINE = ?",
            engine),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** The expression of each generated column or default that reads other columns, in lower case. */
  public Map<String, String> formulas(TableName name) {
    Map<String, String> formulas = new TreeMap<>();
    new Scope(session, name.database(), List.of(name.table()))
            .read(
                "COLUMN_NAME, GENERATION_EXPRESSION, COLUMN_DEFAULT, TABLE_NAME FROM information_schema.COLUMNS",
                "",
                row ->
                    Map.entry(
                        row.getString(1),
                        Strings.nullToEmpty(row.getString(2))
                            + Strings.nullToEmpty(row.getString(3))))
            .values()
            .stream()
            .filter(formula -> formula.getValue().contains("`"))
            .forEach(
                formula ->
                    formulas.put(
                        formula.getKey().toLowerCase(Locale.ROOT),
                        formula.getValue().toLowerCase(Locale.ROOT)));
    return formulas;
  }

  /**
   * When each table was last written, if the server remembers. MariaDB gives the start of the
   * transaction, so a time can go back. A write that was undone or not logged may count too.
   */
  public Map<TableName, String> updateTimes(Set<TableName> names) {
    if (!session.isMariaDb() && !session.version().isMySqlBefore(80003)) {
      session.execute("SET information_schema_stats_expiry = 0");
    }
    Map<TableName, String> times = new HashMap<>();
    byDatabase(names)
        .forEach(
            (database, tables) ->
                new Scope(session, database, tables)
                    .read(
                        "CAST(UPDATE_TIME AS CHAR), TABLE_NAME FROM information_schema.TABLES",
                        " AND UPDATE_TIME IS NOT NULL",
                        row -> row.getString(1))
                    .forEach((table, time) -> times.put(new TableName(database, table), time)));
    return times;
  }

  /** Every table that the account can see, outside the server's own databases. */
  public List<TableName> tables() {
    return session.list(
        Sql.of(
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE NOT IN ('VIEW', 'SEQUENCE', 'TEMPORARY')"
                + " AND TABLE_SCHEMA NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** The names of these tables' columns, in one query a database. */
  public ListMultimap<TableName, String> columnNames(Set<TableName> names) {
    ListMultimap<TableName, String> columns = ArrayListMultimap.create();
    byDatabase(names)
        .forEach(
            (database, tables) ->
                new Scope(session, database, tables)
                    .read(
                        "COLUMN_NAME, TABLE_NAME FROM information_schema.COLUMNS",
                        "",
                        row -> row.getString(1))
                    .forEach(
                        (table, column) -> columns.put(new TableName(database, table), column)));
    return columns;
  }

  private String attribute(String column, TableName name) {
    return session
        .first(
            "SELECT "
                + column
                + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            name.database(),
            name.table())
        .orElse("");
  }

  private static Map<String, List<String>> byDatabase(Set<TableName> names) {
    return names.stream()
        .collect(groupingBy(TableName::database, Collectors.mapping(TableName::table, toList())));
  }

  private List<TableSchema> describe(String database, List<String> tables) {
    Scope scope = new Scope(session, database, tables);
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

  private record Scope(Session session, String database, List<String> tables) {
    /** Rows by their table's name. MariaDB opens a table directly only when given an equality. */
    <T> ListMultimap<String, T> read(String select, String tail, Session.RowReader<T> reader) {
      String names = tables.size() == 1 ? "= ?" : "IN (" + "?, ".repeat(tables.size() - 1) + "?)";
      ListMultimap<String, T> rows = ArrayListMultimap.create();
      session.stream(
          Sql.of(
              "SELECT " + select + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME " + names + tail,
              Stream.concat(Stream.of(database), tables.stream()).toArray()),
          row -> rows.put(row.getString("TABLE_NAME"), reader.read(row)));
      return rows;
    }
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

  /** The SELECT of the view of this name, which is empty if the account may not see it. */
  public Optional<String> definition(TableName view) {
    return session.first(
        "SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
        view.database(),
        view.table());
  }
}
