package dev.sluice.core.pipeline;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where an entry's rows come from. */
public sealed interface Origin {
  /** One table. */
  record Table() implements Origin {}

  /**
   * Every table that a pattern matches, each into a target of its own. Such an entry never runs
   * itself: it stands for one entry for each table.
   *
   * @param except names and patterns of the tables that are left out, with or without a database
   */
  record Each(TablePattern pattern, List<String> except) implements Origin {
    public boolean excepts(TableName table) {
      return Glob.anyMatches(except, table.table())
          || Glob.anyMatches(except, table.database() + "." + table.table());
    }
  }

  /**
   * Every table that a pattern matches. Such an entry runs as one entry for each of them.
   *
   * @param pattern the names of the shards
   * @param uniqueKeys whether the user has stated that no two shards share a key
   * @param found the shards that there are, or none before the source has been asked
   */
  record Shards(TablePattern pattern, boolean uniqueKeys, List<TableName> found)
      implements Origin {}

  /**
   * A SELECT, which makes the entry a view. Its other parts are empty until the names are resolved.
   *
   * @param sql nothing for an entry with {@code one-per}, whose SELECT follows from its columns,
   *     and for one that sends a view to a sink
   * @param definitions the SELECT of each view of the source that it names
   * @param inputs for each table that it names, the table of the target server that is read
   * @param hiding for each source table that it names, what the file's entries keep from views
   */
  record Select(
      String sql,
      Map<TableName, String> definitions,
      Map<TableName, TableName> inputs,
      Map<TableName, RuleSet> hiding)
      implements Origin {
    /** What stands for it where a source table's name is needed. */
    public static final TableName SOURCE = new TableName("sluice", "select");

    public static Select of(String sql) {
      return new Select(sql, Map.of(), Map.of(), Map.of());
    }
  }

  /**
   * A topic of plain JSON objects.
   *
   * @param name its name
   * @param columns the fields that are read
   * @param fromNow whether the messages from before the entry's first start are left out
   */
  record Topic(String name, List<Column> columns, boolean fromNow) implements Origin {
    public static final Column PARTITION =
        new Column("_partition", ColumnType.of(SqlType.INT), false);
    public static final Column OFFSET = new Column("_offset", ColumnType.of(SqlType.BIGINT), false);

    /** The topic as a table. With no key declared, each message is a row, known by its place. */
    public TableSchema schema(TableName table, List<String> key) {
      Predicate<Column> inKey =
          column ->
              key.isEmpty()
                  ? !column.nullable()
                  : key.stream().anyMatch(column.name()::equalsIgnoreCase);
      List<Column> all =
          Stream.concat(
                  columns.stream(), key.isEmpty() ? Stream.of(PARTITION, OFFSET) : Stream.empty())
              .map(column -> new Column(column.name(), column.type(), !inKey.test(column)))
              .toList();
      List<Index.Part> parts =
          all.stream().filter(inKey).map(column -> new Index.Part(column.name(), 0)).toList();
      return new TableSchema(
          table, all, List.of(new Index("PRIMARY", true, true, parts)), 0, false, true, "");
    }
  }
}
