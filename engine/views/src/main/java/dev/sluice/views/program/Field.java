package dev.sluice.views.program;

import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import java.util.Objects;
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

  /** The most that an index of a view holds of one row. */
  public static final int INDEX_BYTES = 3_000;

  private static final Pattern SIZED =
      Pattern.compile("(?:var)?(?:char|binary|character(?: varying)?)\\((\\d+)\\)[^\\[]*");
  private static final String TEXT = "\\w*(text|blob|binary|char)|character|bytea";

  public static Field of(Column column, @Nullable String collation) {
    boolean hidden =
        Column.indexOf(OwnColumns.KEY, column.name()) >= 0 || column.name().equals(Shard.COLUMN);
    return new Field(
        column.name(), column.type().declaration(), collation, column.nullable(), hidden);
  }

  public Field as(String otherName, boolean mayBeNull, boolean isHidden) {
    return new Field(otherName, type, collation, mayBeNull, isHidden);
  }

  public String collatedType() {
    return type + (collation == null ? "" : " COLLATE " + collation);
  }

  /** Whether its type starts with one of these alternatives of a pattern, and is no array. */
  public boolean typed(String kinds) {
    return type.matches("(?s)(" + kinds + ")\\b.*") && !isArray();
  }

  public boolean holdsExactNumbers() {
    return typed("\\w*int|integer|decimal|numeric|year|bit") && !holdsShapes();
  }

  public boolean holdsFloats() {
    return typed("float8?|double|real");
  }

  /** Whether no ordinary index can hold it. */
  public boolean holdsShapes() {
    return typed("json|geom\\w+|(multi)?(point|linestring|polygon)|vector");
  }

  /** The most bytes that it takes in an index; a great many for TEXT and BLOB. */
  public int width() {
    Matcher sized = SIZED.matcher(type);
    if (sized.matches()) {
      return Integer.parseInt(sized.group(1)) * (typed("\\w*binary") ? 1 : 4);
    }
    return typed(TEXT + "|jsonb") || isArray() || holdsShapes() ? 1 << 20 : 32;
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
    return typed("date|datetime|timestamp(tz)?")
        ? "a date"
        : collation != null || typed(TEXT) ? "text" : type.replaceFirst("(?s)\\W.*", "");
  }

  private boolean isArray() {
    return type.endsWith("[]");
  }
}
