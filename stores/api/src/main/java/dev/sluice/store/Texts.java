package dev.sluice.store;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Values as Unicode text, for stores that have no other character set. */
public final class Texts {
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");

  /** An exponent could stand for more digits than memory holds. */
  private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?");

  private static final Pattern REAL = Pattern.compile(DECIMAL + "(E-?\\d+)?");
  private static final Pattern TEMPORAL = Pattern.compile("[-\\d:. ]+");
  private static final Pattern HEX = Pattern.compile("(?:\\p{XDigit}{2})*+");

  private Texts() {}

  /** As the server prints it. Bytes are in hex, and so is text that fails {@link #check}. */
  public static String of(Object value, ColumnType type) {
    if (value instanceof byte[] bytes) {
      return Values.decodeWhole(bytes, type).orElseGet(() -> HexFormat.of().formatHex(bytes));
    }
    return value instanceof String text ? text : Values.show(value, type);
  }

  /** The value that this text stands for, unless it is none of the type's. */
  public static Optional<Object> parse(String text, ColumnType type) {
    return switch (type.family()) {
      case INTEGER -> matching(INTEGER, text).map(digits -> Values.integer(new BigInteger(digits)));
      case DECIMAL -> matching(DECIMAL, text).map(BigDecimal::new);
      case REAL ->
          matching(REAL, text)
              .map(
                  digits ->
                      type.sql() == SqlType.FLOAT
                          ? (double) Float.parseFloat(digits)
                          : Double.parseDouble(digits))
              .filter(Double::isFinite)
              .map(real -> real);
      case TEMPORAL -> matching(TEMPORAL, text).map(time -> time);
      case PRINTED -> Optional.of(text);
      case TEXT -> Values.encode(text, type);
      case BYTES -> matching(HEX, text).map(HexFormat.of()::parseHex);
    };
  }

  /** Rejects text that Unicode would not hold whole, and a key that could not be found again. */
  public static RowCheck check(Layout layout) {
    List<Column> columns = layout.given();
    return row -> {
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        if (row[i] instanceof byte[] bytes
            && column.type().family() == Family.TEXT
            && !converts(bytes, column.type(), layout.key().contains(column.name()))) {
          return Optional.of(
              new Rejection(
                  column.name(),
                  "The text has a character that Sluice cannot convert from "
                      + column.type().charset()
                      + ". Mend it, convert the column to utf8mb4, or omit the column."));
        }
      }
      return Optional.empty();
    };
  }

  private static boolean converts(byte[] stored, ColumnType type, boolean bothWays) {
    return Values.decodeWhole(stored, type)
        .filter(
            text -> !bothWays || Objects.deepEquals(Values.encode(text, type).orElse(null), stored))
        .isPresent();
  }

  private static Optional<String> matching(Pattern form, String text) {
    return form.matcher(text).matches() ? Optional.of(text) : Optional.empty();
  }
}
