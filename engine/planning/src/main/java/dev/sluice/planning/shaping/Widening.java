package dev.sluice.planning.shaping;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.planning.cleaning.Fit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which types hold every value of another, so that a target column is only ever widened. */
final class Widening {
  private static final List<SqlType> INTEGERS =
      List.of(SqlType.TINYINT, SqlType.SMALLINT, SqlType.MEDIUMINT, SqlType.INT, SqlType.BIGINT);
  private static final List<Integer> INTEGER_DIGITS = List.of(3, 5, 8, 10, 20);

  /** Enough for any number, date or address as text. */
  private static final int PRINTED_LENGTH = 80;

  private Widening() {}

  /** A type that holds the values of both, which is the first one if that is enough. */
  static Optional<ColumnType> join(ColumnType stored, ColumnType wanted) {
    if (holds(stored, wanted)) {
      return Optional.of(stored);
    }
    if (holds(wanted, stored)
        || (wanted.family() == Family.TEXT
            && Fit.between(stored, wanted).isPresent()
            && stored.family() != Family.TEXT
            && stored.sql() != SqlType.JSON
            && wanted.length() >= usualLength(stored))) {
      return Optional.of(wanted);
    }
    if (isExactNumber(stored) && isExactNumber(wanted)) {
      int scale = Math.max(stored.scale(), wanted.scale());
      int digits = Math.max(wholeDigits(stored), wholeDigits(wanted)) + scale;
      return Stream.concat(
              INTEGERS.stream().map(ColumnType::of),
              digits <= 65 ? Stream.of(ColumnType.decimal(digits, scale)) : Stream.empty())
          .filter(type -> holds(type, stored) && holds(type, wanted))
          .findFirst();
    }
    if (stored.family() == Family.BYTES
        && wanted.family() == Family.BYTES
        && stored.length() > 0
        && wanted.length() > 0) {
      return Optional.of(ColumnType.bytes(Math.max(stored.length(), wanted.length())));
    }
    if (stored.family() == Family.REAL && wanted.family() == Family.REAL) {
      return Optional.of(ColumnType.of(SqlType.DOUBLE));
    }
    String collation = wanted.collation();
    if (collation != null && Fit.between(stored, ColumnType.text(1, collation)).isPresent()) {
      return Optional.of(
          ColumnType.text(
              Math.max(textLength(stored), textLength(wanted)),
              holdsCharacters(wanted, stored) ? collation : "utf8mb4_general_ci"));
    }
    return Optional.empty();
  }

  /** A text type that also holds the values of another kind, as they are printed. */
  static Optional<ColumnType> asText(ColumnType text, ColumnType other) {
    return Optional.ofNullable(text.collation())
        .map(
            collation -> ColumnType.text(Math.max(textLength(text), textLength(other)), collation));
  }

  static boolean holds(ColumnType wide, ColumnType narrow) {
    if (wide.equals(narrow)) {
      return true;
    }
    if (INTEGERS.contains(wide.sql()) && INTEGERS.contains(narrow.sql())) {
      int extraSize = INTEGERS.indexOf(wide.sql()) - INTEGERS.indexOf(narrow.sql());
      return wide.unsigned() == narrow.unsigned()
          ? extraSize >= 0
          : !wide.unsigned() && extraSize > 0;
    }
    boolean same = wide.sql() == narrow.sql();
    return switch (wide.sql()) {
      case DECIMAL ->
          isExactNumber(narrow)
              && wide.scale() >= narrow.scale()
              && wholeDigits(wide) >= wholeDigits(narrow)
              && (narrow.unsigned() || !wide.unsigned());
      case DOUBLE, FLOAT ->
          !wide.declaration().contains(" ")
              && !wide.declaration().contains("(")
              && (same
                  || narrow.sql() == SqlType.FLOAT
                  || (wide.sql() == SqlType.DOUBLE
                      && isExactNumber(narrow)
                      && wholeDigits(narrow) + narrow.scale() <= 15));
      case BIT -> same && wide.length() >= narrow.length();
      case DATETIME ->
          (same || narrow.sql() == SqlType.DATE || narrow.sql() == SqlType.TIMESTAMP)
              && wide.scale() >= narrow.scale();
      case TIMESTAMP, TIME -> same && wide.scale() >= narrow.scale();
      case ENUM, SET -> same && wide.labels().containsAll(narrow.labels());
      case CHAR -> same && wide.length() >= narrow.length() && holdsCharacters(wide, narrow);
      case VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
          narrow.family() != Family.BYTES
              && narrow.sql() != SqlType.TIMESTAMP
              && holdsCharacters(wide, narrow)
              && wide.length() >= neededLength(wide, narrow);
      case VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
          narrow.family() == Family.BYTES
              && narrow.sql() != SqlType.GEOMETRY
              && wide.length() >= narrow.length();
      case GEOMETRY -> same && wide.declaration().equals("geometry");
      default -> false;
    };
  }

  /** VARCHAR counts characters, and the TEXT types count bytes. */
  private static long neededLength(ColumnType wide, ColumnType narrow) {
    boolean narrowCountsBytes =
        narrow.family() == Family.TEXT
            && narrow.sql() != SqlType.VARCHAR
            && narrow.sql() != SqlType.CHAR;
    return wide.sql() == SqlType.VARCHAR
            || wide.sql() == SqlType.LONGTEXT
            || (narrowCountsBytes && wide.charset().equals(narrow.charset()))
        ? textLength(narrow)
        : 4 * textLength(narrow);
  }

  private static long textLength(ColumnType type) {
    return switch (type.sql()) {
      case ENUM -> type.labels().stream().mapToLong(String::length).max().orElse(0);
      case SET -> String.join(",", type.labels()).length();
      case JSON -> 0xFFFFFFFFL;
      default -> type.family() == Family.TEXT ? type.length() : usualLength(type);
    };
  }

  private static long usualLength(ColumnType type) {
    return isExactNumber(type)
        ? wholeDigits(type) + type.scale() + (type.scale() > 0 ? 2 : 1)
        : type.collation() != null ? textLength(type) : PRINTED_LENGTH;
  }

  private static boolean holdsCharacters(ColumnType wide, ColumnType narrow) {
    return narrow.collation() == null
        || wide.charset().equals(narrow.charset())
        || wide.charset().equals("utf8mb4")
        || narrow.charset().equals("ascii");
  }

  private static boolean isExactNumber(ColumnType type) {
    return type.sql() == SqlType.DECIMAL || INTEGERS.contains(type.sql());
  }

  private static int wholeDigits(ColumnType type) {
    return type.sql() == SqlType.DECIMAL
        ? (int) type.length() - type.scale()
        : INTEGER_DIGITS.get(INTEGERS.indexOf(type.sql()));
  }
}
