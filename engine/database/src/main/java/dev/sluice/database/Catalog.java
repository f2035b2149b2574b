package dev.sluice.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Reads schemas. Engines, formulas, update times, column names and views are read only of a MySQL
 * server.
 */
public final class Catalog {
  private final Session session;

  public Catalog(Session session) {
    this.session = session;
  }

  /** The table of this name, spelt as the server spells it. A view is no table. */
  public Optional<TableSchema> table(TableName name) {
    return session.server().describe(name.database(), List.of(name.table())).stream().findFirst();
  }

  /** Those of these tables that exist, by the server's spelling, in three queries a database. */
  public Map<TableName, TableSchema> describe(Set<TableName> names) {
    Map<TableName, TableSchema> schemas = new HashMap<>();
    byDatabase(names)
        .forEach(
            (database, tables) ->
                session
                    .server()
                    .describe(database, tables)
                    .forEach(schema -> schemas.put(schema.name(), schema)));
    return schemas;
  }

  public boolean hasDatabase(String name) {
    return session.server().hasDatabase(name);
  }

  /** Every table that the account can see, outside the server's own databases. */
  public List<TableName> tables() {
    return session.server().tables();
  }

  public String comment(TableName name) {
    return session.server().comment(name);
  }

  public String engine(TableName name) {
    return new SchemaScope(session, name.database(), List.of(name.table())).attribute("ENGINE");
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
    new SchemaScope(session, name.database(), List.of(name.table()))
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
                new SchemaScope(session, database, tables)
                    .read(
                        "CAST(UPDATE_TIME AS CHAR), TABLE_NAME FROM information_schema.TABLES",
                        " AND UPDATE_TIME IS NOT NULL",
                        row -> row.getString(1))
                    .forEach((table, time) -> times.put(new TableName(database, table), time)));
    return times;
  }

  /** The names of these tables' columns, in one query a database. */
  public ListMultimap<TableName, String> columnNames(Set<TableName> names) {
    ListMultimap<TableName, String> columns = ArrayListMultimap.create();
    byDatabase(names)
        .forEach(
            (database, tables) ->
                new SchemaScope(session, database, tables)
                    .read(
                        "COLUMN_NAME, TABLE_NAME FROM information_schema.COLUMNS",
                        "",
                        row -> row.getString(1))
                    .forEach(
                        (table, column) -> columns.put(new TableName(database, table), column)));
    return columns;
  }

  private static Map<String, List<String>> byDatabase(Set<TableName> names) {
    return names.stream()
        .collect(groupingBy(TableName::database, Collectors.mapping(TableName::table, toList())));
  }

  /** The SELECT of the view of this name, which is empty if the account may not see it. */
  public Optional<String> definition(TableName view) {
    return session.first(
        "SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
        view.database(),
        view.table());
  }
}
