package dev.sluice.database;

import dev.sluice.core.schema.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Selects columns so that each value arrives exactly, in the form that its family has. */
public interface ColumnReader {
  /** For columns of a MySQL server that have exactly these types. */
  static ColumnReader of(List<Column> columns) {
    return MySqlColumns.of(columns);
  }

  String selectList();

  /** Reads the current row of a query that starts with {@link #selectList}. */
  @Nullable Object[] read(ResultSet result) throws SQLException;

  /** A reader of the first of its columns. */
  ColumnReader first(int count);

  /** Visits the rows of such a query for as long as the visitor wants more, in bounded memory. */
  void stream(Session session, Sql query, Predicate<@Nullable Object[]> visitor);
}
