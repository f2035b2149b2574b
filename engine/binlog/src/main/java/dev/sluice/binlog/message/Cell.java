package dev.sluice.binlog.message;

import static dev.sluice.binlog.RowImages.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.binlog.client.StockValues;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import java.sql.Types;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One value of a message, with the types that Canal took its column to have. */
record Cell(String name, @Nullable String text, int sqlType, String mysqlType) {
  private static final String DAY = "\\d{4}-(?:0\\d|1[0-2])-(?:[0-2]\\d|3[01])";
  private static final String PAST_THE_HOUR = ":[0-5]\\d:[0-5]\\d(?:\\.(?<fraction>\\d+))?";
  private static final Pattern DATE = Pattern.compile(DAY);
  private static final Pattern DATETIME =
      Pattern.compile(DAY + " (?:[01]\\d|2[0-3])" + PAST_THE_HOUR);
  private static final Pattern TIME =
      Pattern.compile("-?(?:[1-7]?\\d\\d|8[0-2]\\d|83[0-8])" + PAST_THE_HOUR);
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");
  private static final Pattern NUMBER = Pattern.compile("-?[\\d.]{1,100}(?:[eE][+-]?\\d{1,3})?");

  /** The value exactly as a SELECT would give it, or UNKNOWN. */
  @Nullable Object valueIn(Column column) {
    if (text == null) {
      return column.nullable() ? null : UNKNOWN;
    }
    Object value =
        fits(text, column.type())
            ? StockValues.of(text, sqlType, mysqlType, column.type())
            : UNKNOWN;
    return value instanceof Double real && real.isInfinite() ? UNKNOWN : value;
  }

  /**
   * Whether a value is spelt as the source would print it, since anyone may write to a topic. A key
   * that the server refuses would fail every look-up, and a key in another spelling would be taken
   * for a deleted row.
   */
  private boolean fits(String value, ColumnType type) {
    return switch (type.family()) {
      case INTEGER -> INTEGER.matcher(value).matches();
      case DECIMAL, REAL -> NUMBER.matcher(value).matches();
      case TEMPORAL ->
          switch (type.sql()) {
            case DATE -> DATE.matcher(value).matches();
            case TIME -> hasScale(TIME.matcher(value), type);
            default -> hasScale(DATETIME.matcher(value), type);
          };
      case TEXT ->
          sqlType != Types.BLOB
              && (type.charset().equals("utf8mb4")
                  ? UTF_8.newEncoder().canEncode(value)
                  : value.chars().noneMatch(unit -> Character.isSurrogate((char) unit)));
      case BYTES, PRINTED -> true;
    };
  }

  private static boolean hasScale(Matcher time, ColumnType type) {
    return time.matches() && time.end("fraction") - time.start("fraction") == type.scale();
  }
}
