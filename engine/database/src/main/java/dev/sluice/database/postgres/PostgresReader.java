package dev.sluice.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.Column;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads rows through {@code COPY}, which sends them one at a time, in a transaction or outside. */
record PostgresReader(List<Column> columns, List<ValueText> forms) implements ColumnReader {
  PostgresReader(List<Column> columns, Map<String, String> facts) {
    this(columns, columns.stream().map(column -> new ValueText(column.type(), facts)).toList());
  }

  /**
   * A real prints with too few digits for a double, and a char(n) with its padding. A cast gets
   * another name, so that an ORDER BY still means the column.
   */
  @Override
  public String selectList() {
    return columns.stream()
        .map(
            column ->
                Quoting.name(column.name())
                    + switch (column.type().sql()) {
                      case FLOAT -> "::float8 AS \" \"";
                      case CHAR -> "::text AS \" \"";
                      default -> "";
                    })
        .collect(joining(", "));
  }

  @Override
  public @Nullable Object[] read(ResultSet result) throws SQLException {
    @Nullable Object[] row = new Object[forms.size()];
    for (int i = 0; i < row.length; i++) {
      String text = result.getString(i + 1);
      row[i] = text == null ? null : forms.get(i).read(text);
    }
    return row;
  }

  @Override
  public ColumnReader first(int count) {
    return new PostgresReader(columns.subList(0, count), forms.subList(0, count));
  }

  @Override
  public void stream(Session session, Sql query, Predicate<@Nullable Object[]> visitor) {
    try {
      CopyOut copy =
          ((PGConnection) session.connection())
              .getCopyAPI()
              .copyOut("COPY (" + query.text() + ") TO STDOUT");
      boolean wanted = true;
      RuntimeException failure = null;
      // The session takes no statement until the last row has been read.
      for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
        try {
          wanted = wanted && visitor.test(parse(new String(line, 0, line.length - 1, UTF_8)));
        } catch (RuntimeException e) {
          failure = e;
          wanted = false;
        }
      }
      if (failure != null) {
        throw failure;
      }
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  private @Nullable Object[] parse(String line) {
    @Nullable Object[] row = new Object[forms.size()];
    for (int i = 0, start = 0; i < row.length; i++) {
      int end = i == row.length - 1 ? line.length() : line.indexOf('\t', start);
      String field = line.substring(start, end);
      row[i] = field.equals("\\N") ? null : forms.get(i).read(unescape(field));
      start = end + 1;
    }
    return row;
  }

  private static String unescape(String field) {
    if (field.indexOf('\\') < 0) {
      return field;
    }
    StringBuilder text = new StringBuilder(field.length());
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      text.append(
          c != '\\' ? c : "\\\b\f\n\r\t\u000b".charAt("\\bfnrtv".indexOf(field.charAt(++i))));
    }
    return text.toString();
  }
}
