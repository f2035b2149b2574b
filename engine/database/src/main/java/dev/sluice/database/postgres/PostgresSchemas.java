package dev.sluice.database.postgres;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Reads the schemas of tables from PostgreSQL's catalog. It takes no lock on them. */
record PostgresSchemas(Session session) {
  /** The ordinary and the partitioned tables as {@code c}, and their schemas as {@code n}. */
  static final String TABLES =
      " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace AND c.relkind IN ('r', 'p') ";

  private static final String NAMED = " WHERE n.nspname = ?::text AND c.relname = ANY (?::text[])";

  /**
   * A table is known by its file and its partitions', so one that was truncated counts as another,
   * and is filled again. So does one that a foreign key has come to refer to, which is then
   * checked.
   */
  private static final String HEADERS =
      "SELECT c.relname, f.logged, f.files"
          + TABLES
          + ", LATERAL (WITH RECURSIVE tree (id) AS (SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)"
          + " SELECT bool_and(p.relpersistence = 'p') AS logged, string_agg(concat_ws('/', p.oid, p.relfilenode, (SELECT count(*) FROM pg_constraint WHERE confrelid = p.oid)), ',' ORDER BY p.oid) AS files"
          + " FROM pg_class p WHERE p.oid = ANY (ARRAY(SELECT id FROM tree))) f"
          + NAMED;

  private static final String COLUMNS =
      "SELECT c.relname, a.attname, format_type(a.atttypid, a.atttypmod), l.collisdeterministic IS FALSE,"
          + " NOT a.attnotnull, a.attgenerated <> '', a.atthasdef OR a.attidentity <> ''"
          + TABLES
          + "JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped LEFT JOIN pg_collation l ON l.oid = a.attcollation"
          + NAMED
          + " ORDER BY a.attnum";

  /** ON CONFLICT can use only an index that is whole, on plain columns, and checked at once. */
  private static final String INDEXES =
      "SELECT c.relname, CASE WHEN i.indisprimary THEN 'PRIMARY' ELSE x.relname::text END, i.indisunique OR i.indisexclusion,"
          + " m.amname = 'btree' AND i.indisvalid AND i.indimmediate AND NOT i.indisexclusion AND i.indpred IS NULL AND i.indexprs IS NULL,"
          + " ARRAY(SELECT a.attname::text FROM unnest(i.indkey) WITH ORDINALITY k (attnum, place)"
          + " JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum WHERE k.place <= i.indnkeyatts ORDER BY k.place)"
          + TABLES
          + "JOIN pg_index i ON i.indrelid = c.oid JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam"
          + NAMED
          + " ORDER BY NOT i.indisprimary, x.relname";

  private record Header(boolean logged, String created) {}

  List<TableSchema> describe(String schema, List<String> tables) {
    ListMultimap<String, Header> headers =
        read(HEADERS, schema, tables, row -> new Header(row.getBoolean(2), row.getString(3)));
    if (headers.isEmpty()) {
      return List.of();
    }
    ListMultimap<String, Column> columns = read(COLUMNS, schema, tables, PostgresSchemas::column);
    ListMultimap<String, Index> indexes = read(INDEXES, schema, tables, PostgresSchemas::index);
    return headers.entries().stream()
        .filter(header -> columns.containsKey(header.getKey()))
        .map(
            header ->
                new TableSchema(
                    new TableName(schema, header.getKey()),
                    List.copyOf(columns.get(header.getKey())),
                    List.copyOf(indexes.get(header.getKey())),
                    0,
                    false,
                    header.getValue().logged,
                    header.getValue().created))
        .toList();
  }

  private <T> ListMultimap<String, T> read(
      String query, String schema, List<String> tables, Session.RowReader<T> reader) {
    ListMultimap<String, T> rows = ArrayListMultimap.create();
    session.stream(
        Sql.of(query, schema, tables.toArray(String[]::new)),
        row -> rows.put(row.getString(1), reader.read(row)));
    return rows;
  }

  /** Text under a case-blind collation would make one row of two keys, so it counts as no text. */
  private static Column column(ResultSet row) throws SQLException {
    return new Column(
        row.getString(2),
        row.getBoolean(4)
            ? PostgresTypes.other(row.getString(3) + " with a nondeterministic collation")
            : PostgresTypes.parse(row.getString(3)),
        row.getBoolean(5),
        row.getBoolean(6)
            ? Column.Fill.STORED
            : row.getBoolean(7) ? Column.Fill.DEFAULT : Column.Fill.NONE);
  }

  private static Index index(ResultSet row) throws SQLException {
    return new Index(
        row.getString(2),
        row.getBoolean(3),
        row.getBoolean(4),
        Stream.of((String[]) row.getArray(5).getArray())
            .map(column -> new Index.Part(column, 0))
            .toList());
  }
}
