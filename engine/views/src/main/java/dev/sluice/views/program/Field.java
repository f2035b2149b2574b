package dev.sluice.views.program;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Sql;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that a view reads or writes.
 *
 * @param type as the server declares it, in lower case up to any labels
 * @param hidden whether {@code *} leaves it out
 */
public record Field(
    String name, String type, @Nullable String collation, boolean nullable, boolean hidden) {
  /** The key of a table whose rows have no other. */
  public static final Field ID = new Field("_sluice_id", "bigint", null, false, true);

  private static final Pattern SIZED = Pattern.compile("(?:var)?(?:char|binary)\\((\\d+)\\).*");

  public static Field of(Column column) {
    boolean hidden =
        Column.indexOf(OwnColumns.KEY, column.name()) >= 0 || column.name().equals(Shard.COLUMN);
    return new Field(
        column.name(),
        column.type().declaration(),
        column.type().collation(),
        column.nullable(),
        hidden);
  }

  public Field as(String otherName, boolean mayBeNull, boolean isHidden) {
    return new Field(otherName, type, collation, mayBeNull, isHidden);
  }

  public String sql() {
    return TableName.quote(name);
  }

  /** Whether its type starts with one of these alternatives of a pattern. */
  public boolean typed(String kinds) {
    return type.matches("(?s)(" + kinds + ")\\b.*");
  }

  public boolean holdsExactNumbers() {
    return typed("\\w*int|decimal|year|bit") && !holdsShapes();
  }

  public boolean holdsFloats() {
    return typed("float|double");
  }

  /** Whether no ordinary index can hold it. */
  public boolean holdsShapes() {
    return typed("json|geom\\w+|(multi)?(point|linestring|polygon)|vector");
  }

  /** The most bytes that it takes in an index; a great many for TEXT and BLOB. */
  public int width() {
    Matcher sized = SIZED.matcher(type);
    if (sized.matches()) {
      return Integer.parseInt(sized.group(1)) * (collation == null ? 1 : 4);
    }
    return typed("\\w*(text|blob)") || holdsShapes() ? 1 << 20 : 32;
  }

  /** Whether an equality with another tells apart just the values that its own index does. */
  public boolean comparesLike(Field other) {
    return Objects.equals(collation, other.collation) && family().equals(other.family());
  }

  /** Values of two families are converted to be compared, and no index then finds them. */
  public String family() {
    if (holdsExactNumbers()) {
      return "a number";
    }
    return typed("date|datetime|timestamp")
        ? "a date"
        : collation != null || typed("\\w*(binary|blob)")
            ? "text"
            : type.replaceFirst("(?s)\\W.*", "");
  }

  /** Its definition in a CREATE TABLE. A TIMESTAMP without a default would get the clock's. */
  public String definition() {
    return sql()
        + " "
        + type
        + (collation == null ? "" : " COLLATE " + collation)
        + (nullable ? " NULL" : typed("timestamp") ? " NOT NULL DEFAULT 0" : " NOT NULL");
  }

  /** An expression of this type as text that differs wherever two values do. */
  public String fingerprint(String value) {
    String exact =
        holdsFloats()
            ? value + " * 1e0"
            : holdsExactNumbers()
                ? value + " + 0"
                : typed("timestamp") ? "UNIX_TIMESTAMP(" + value + ")" : value;
    return "IFNULL("
        + (width() > 1_024 ? "SHA2(" + exact + ", 256)" : "HEX(CAST(" + exact + " AS BINARY))")
        + ", 'N')";
  }

  /** One digest of several fingerprints. */
  public static String digest(List<String> fingerprints) {
    return "SHA2(CONCAT_WS(',', " + String.join(", ", fingerprints) + "), 256)";
  }

  /** An expression that shows some values to people, as in {@code id=7, code=a}. */
  public static String shown(List<Field> fields, Function<Field, String> value) {
    return fields.stream()
        .map(
            field ->
                "%s, IFNULL(CONVERT(LEFT(%s, 100) USING utf8mb4), 'NULL')"
                    .formatted(
                        literal((field.equals(fields.get(0)) ? "" : ", ") + field.name + "="),
                        field.readable(value.apply(field))))
        .collect(joining(", ", "CONCAT(", ")"));
  }

  /** An expression of this type, with bytes in hex. */
  public String readable(String value) {
    return typed("\\w*(binary|blob)|bit") || (holdsShapes() && !typed("json"))
        ? "CONCAT('0x', HEX(" + value + "))"
        : value;
  }

  public static String literal(String text) {
    return new Sql().value(text, ColumnType.UNKNOWN).text();
  }
}
