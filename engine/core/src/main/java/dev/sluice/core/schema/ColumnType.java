package dev.sluice.core.schema;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's type.
 *
 * @param sql the kind of type
 * @param declaration the type as DDL, without its character set, such as {@code int(5) unsigned}
 * @param length characters of CHAR and VARCHAR, bytes of other strings, digits of DECIMAL, bits of
 *     BIT, and otherwise 0
 * @param scale digits after the point of DECIMAL and the temporal types, and otherwise 0
 * @param unsigned whether a number is declared UNSIGNED
 * @param collation of text, ENUM and SET
 * @param labels of ENUM and SET, in order
 */
public record ColumnType(
    SqlType sql,
    String declaration,
    long length,
    int scale,
    boolean unsigned,
    @Nullable String collation,
    List<String> labels) {

  /** Stands for a column that can only be skipped, because its type is not known yet. */
  public static final ColumnType UNKNOWN =
      new ColumnType(SqlType.BLOB, "", 0, 0, false, null, List.of());

  /** A type that takes no arguments, such as BIGINT, DOUBLE, DATE or JSON. */
  public static ColumnType of(SqlType sql) {
    return new ColumnType(sql, keyword(sql), 0, 0, false, null, List.of());
  }

  public static ColumnType unsigned(SqlType sql) {
    return new ColumnType(sql, keyword(sql) + " unsigned", 0, 0, true, null, List.of());
  }

  public static ColumnType decimal(int digits, int scale) {
    String declaration = "decimal(" + digits + "," + scale + ")";
    return new ColumnType(SqlType.DECIMAL, declaration, digits, scale, false, null, List.of());
  }

  /** DATETIME, TIMESTAMP or TIME with this many fraction digits. */
  public static ColumnType temporal(SqlType sql, int scale) {
    String declaration = scale == 0 ? keyword(sql) : keyword(sql) + "(" + scale + ")";
    return new ColumnType(sql, declaration, 0, scale, false, null, List.of());
  }

  /** A VARCHAR, or a TEXT type where VARCHAR would use up the table's row size. */
  public static ColumnType text(long characters, String collation) {
    if (characters <= 768) {
      return sized(SqlType.VARCHAR, characters, collation);
    }
    long bytes = 4 * Math.min(characters, Integer.MAX_VALUE);
    return large(bytes, SqlType.TEXT, SqlType.MEDIUMTEXT, SqlType.LONGTEXT, collation);
  }

  /** A VARBINARY, or a BLOB type where VARBINARY would use up the table's row size. */
  public static ColumnType bytes(long length) {
    return length <= 3072
        ? sized(SqlType.VARBINARY, length, null)
        : large(length, SqlType.BLOB, SqlType.MEDIUMBLOB, SqlType.LONGBLOB, null);
  }

  public Family family() {
    return sql.family();
  }

  /** The collation's character set, or {@code binary} where there is none. */
  public String charset() {
    int end = collation == null ? -1 : collation.indexOf('_');
    return collation == null || end < 0 ? "binary" : collation.substring(0, end);
  }

  /** Whether the stored bytes of this text type are UTF-8. */
  public boolean storesUtf8() {
    return collation != null && (collation.startsWith("utf8") || collation.startsWith("ascii"));
  }

  /** Whether the server may have printed this label with {@code ?} in place of a character. */
  public boolean garbles(String label) {
    return label.contains("?")
        && Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary").contains(charset());
  }

  /** The type as DDL, with its character set. */
  @Override
  public String toString() {
    return collation == null
        ? declaration
        : declaration + " CHARACTER SET " + charset() + " COLLATE " + collation;
  }

  private static ColumnType sized(SqlType sql, long length, @Nullable String collation) {
    String declaration = keyword(sql) + "(" + length + ")";
    return new ColumnType(sql, declaration, length, 0, false, collation, List.of());
  }

  private static ColumnType large(
      long bytes, SqlType small, SqlType medium, SqlType largest, @Nullable String collation) {
    SqlType sql = bytes <= 0xFFFF ? small : bytes <= 0xFFFFFF ? medium : largest;
    long length = sql == small ? 0xFFFF : sql == medium ? 0xFFFFFF : 0xFFFFFFFFL;
    return new ColumnType(sql, keyword(sql), length, 0, false, collation, List.of());
  }

  private static String keyword(SqlType sql) {
    return sql.name().toLowerCase(Locale.ROOT);
  }
}
