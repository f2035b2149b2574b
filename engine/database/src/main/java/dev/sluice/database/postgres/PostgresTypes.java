package dev.sluice.database.postgres;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's types, each described as the MySQL type that is most like it, with its own
 * declaration. So planning widens and compares them as it does MySQL's.
 */
final class PostgresTypes {
  /** Text is equal only if its bytes are, trailing spaces included. */
  private static final String COLLATION = "utf8mb4_nopad_bin";

  private static final long UNLIMITED = 0xFFFFFFFFL;

  /** A numeric without a precision keeps whatever digits it is given. */
  static final ColumnType ANY_NUMBER = type(SqlType.DECIMAL, "numeric", 200, 38);

  private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,(\\d+))?\\)");

  private PostgresTypes() {}

  /** The narrowest type that holds each value of a MySQL type exactly. */
  static ColumnType holding(ColumnType type) {
    return parse(
        switch (type.sql()) {
          case TINYINT, YEAR -> "smallint";
          case SMALLINT -> type.unsigned() ? "integer" : "smallint";
          case MEDIUMINT -> "integer";
          case INT -> type.unsigned() ? "bigint" : "integer";
          case BIGINT -> type.unsigned() ? "numeric(20,0)" : "bigint";
          case BIT ->
              type.length() < 16
                  ? "smallint"
                  : type.length() < 32
                      ? "integer"
                      : type.length() < 64 ? "bigint" : "numeric(20,0)";
          case DECIMAL -> "numeric(" + type.length() + "," + type.scale() + ")";
          case FLOAT -> "real";
          case DOUBLE -> "double precision";
          case DATE -> "date";
          case DATETIME -> "timestamp(" + type.scale() + ") without time zone";
          case TIMESTAMP -> "timestamp(" + type.scale() + ") with time zone";
          // A TIME can be negative, and longer than a day.
          case TIME -> "interval(" + type.scale() + ")";
          case CHAR, VARCHAR -> "character varying(" + Math.max(1, type.length()) + ")";
          case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, ENUM, SET, INET4, INET6 -> "text";
          case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY, VECTOR -> "bytea";
          case JSON -> "jsonb";
          case UUID -> "uuid";
        });
  }

  /** Takes a type as {@code format_type} prints it. */
  static ColumnType parse(String printed) {
    Matcher sizes = SIZES.matcher(printed);
    boolean sized = sizes.find();
    int size = sized ? Integer.parseInt(sizes.group(1)) : 0;
    int scale = sized && sizes.group(2) != null ? Integer.parseInt(sizes.group(2)) : 0;
    int digits = sized ? size : 6;
    return switch (sizes.replaceFirst("")) {
      case "smallint" -> type(SqlType.SMALLINT, printed, 0, 0);
      case "integer" -> type(SqlType.INT, printed, 0, 0);
      case "bigint" -> type(SqlType.BIGINT, printed, 0, 0);
      case "numeric" -> sized ? type(SqlType.DECIMAL, printed, size, scale) : ANY_NUMBER;
      case "real" -> type(SqlType.FLOAT, printed, 0, 0);
      case "double precision" -> type(SqlType.DOUBLE, "float8", 0, 0);
      case "date" -> type(SqlType.DATE, printed, 0, 0);
      case "timestamp without time zone" -> temporal(SqlType.DATETIME, "timestamp", digits);
      case "timestamp with time zone" -> temporal(SqlType.TIMESTAMP, "timestamptz", digits);
      case "interval" -> temporal(SqlType.TIME, "interval", digits);
      case "time without time zone" -> temporal(SqlType.TIME, "time", digits);
      case "character" -> type(SqlType.CHAR, "char(" + size + ")", size, 0);
      case "character varying" ->
          sized
              ? type(SqlType.VARCHAR, "varchar(" + size + ")", size, 0)
              : type(SqlType.LONGTEXT, "varchar", UNLIMITED, 0);
      case "text" -> type(SqlType.LONGTEXT, printed, UNLIMITED, 0);
      case "bytea" -> type(SqlType.LONGBLOB, printed, UNLIMITED, 0);
      case "json", "jsonb" -> type(SqlType.JSON, printed, 0, 0);
      case "uuid" -> type(SqlType.UUID, printed, 0, 0);
      default -> other(printed);
    };
  }

  /**
   * A type that MySQL lacks is described as an INET6: no other type converts to that, and no column
   * of PostgreSQL is given it. So Sluice writes only NULL there.
   */
  static ColumnType other(String declaration) {
    return type(SqlType.INET6, declaration, 0, 0);
  }

  /** The type without its size. A cast to a size would cut a value, where an assignment fails. */
  static String unsized(ColumnType type) {
    return type.family() == Family.TEXT
        ? "text"
        : SIZES.matcher(type.declaration()).replaceFirst("");
  }

  private static ColumnType temporal(SqlType sql, String keyword, int digits) {
    return type(sql, keyword + "(" + digits + ")", 0, digits);
  }

  private static ColumnType type(SqlType sql, String declaration, long length, int scale) {
    return new ColumnType(
        sql,
        declaration,
        length,
        scale,
        false,
        sql.family() == Family.TEXT ? COLLATION : null,
        List.of());
  }
}
