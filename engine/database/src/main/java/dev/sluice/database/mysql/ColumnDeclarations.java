package dev.sluice.database.mysql;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a row of {@code information_schema.COLUMNS}. */
final class ColumnDeclarations {
  private static final Pattern LABEL =
      Pattern.compile("'((?:[^'\\\\]|''|\\\\.)*+)'", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("''|\\\\(.)", Pattern.DOTALL);
  private static final Pattern SPATIAL =
      Pattern.compile("(MULTI)?(POINT|LINESTRING|POLYGON)|GEOM.*");

  private ColumnDeclarations() {}

  static Column read(ResultSet row) throws SQLException {
    String extra = Objects.requireNonNullElse(row.getString("EXTRA"), "");
    Column.Fill fill;
    if (extra.contains("VIRTUAL GENERATED")) {
      fill = Column.Fill.VIRTUAL;
    } else if (extra.contains("STORED GENERATED")) {
      fill = Column.Fill.STORED;
    } else if (extra.contains("auto_increment") || row.getString("COLUMN_DEFAULT") != null) {
      fill = Column.Fill.DEFAULT;
    } else {
      fill = Column.Fill.NONE;
    }
    return new Column(
        row.getString("COLUMN_NAME"), type(row), row.getString("IS_NULLABLE").equals("YES"), fill);
  }

  private static ColumnType type(ResultSet row) throws SQLException {
    String keyword = row.getString("DATA_TYPE").toUpperCase(Locale.ROOT);
    SqlType sql = SPATIAL.matcher(keyword).matches() ? SqlType.GEOMETRY : SqlType.valueOf(keyword);
    String declaration = row.getString("COLUMN_TYPE");
    boolean labelled = sql == SqlType.ENUM || sql == SqlType.SET;
    long length = 0;
    if (sql == SqlType.DECIMAL || sql == SqlType.BIT) {
      length = row.getLong("NUMERIC_PRECISION");
    } else if (sql == SqlType.CHAR || sql == SqlType.VARCHAR) {
      length = row.getLong("CHARACTER_MAXIMUM_LENGTH");
    } else if (sql.family() == Family.TEXT || sql.family() == Family.BYTES) {
      length = row.getLong("CHARACTER_OCTET_LENGTH");
    }
    int scale = row.getInt(sql == SqlType.DECIMAL ? "NUMERIC_SCALE" : "DATETIME_PRECISION");
    return new ColumnType(
        sql,
        declaration,
        length,
        scale,
        !labelled && declaration.contains(" unsigned"),
        labelled || sql.family() == Family.TEXT ? row.getString("COLLATION_NAME") : null,
        labelled
            ? LABEL.matcher(declaration).results().map(label -> unescape(label.group(1))).toList()
            : List.of());
  }

  private static String unescape(String label) {
    return ESCAPE
        .matcher(label)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    switch (Objects.requireNonNullElse(escape.group(1), "'")) {
                      case "'" -> "'";
                      case "n" -> "\n";
                      case "r" -> "\r";
                      case "0" -> "\0";
                      default -> escape.group(1);
                    }));
  }
}
