package dev.sluice.database;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.stream.Stream;

/** Reads what MySQL's {@code information_schema} has on some tables of one database. */
public record SchemaScope(Session session, String database, List<String> tables) {
  /** Rows by their table's name. MariaDB opens a table directly only when given an equality. */
  public <T> ListMultimap<String, T> read(String select, String tail, Session.RowReader<T> reader) {
    String names = tables.size() == 1 ? "= ?" : "IN (" + "?, ".repeat(tables.size() - 1) + "?)";
    ListMultimap<String, T> rows = ArrayListMultimap.create();
    session.stream(
        Sql.of(
            "SELECT " + select + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME " + names + tail,
            Stream.concat(Stream.of(database), tables.stream()).toArray()),
        row -> rows.put(row.getString("TABLE_NAME"), reader.read(row)));
    return rows;
  }

  /** One of the first table's attributes, or nothing. */
  public String attribute(String column) {
    return session
        .first(
            "SELECT "
                + column
                + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            database,
            tables.get(0))
        .orElse("");
  }
}
