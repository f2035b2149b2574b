package dev.sluice.planning.cleaning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.alibaba.fastjson2.JSON;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.JsonDecimals;
import dev.sluice.core.value.Values;
import dev.sluice.rules.RuleFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a value into the form of the target's column, or fails. Even a strict server rounds
 * numbers, drops fractions of seconds and trims spaces without an error, so those are refused here.
 * What the server does refuse, such as a number out of range, is left to it.
 */
public final class Fit {
  private static final Pattern FIXED_REAL = Pattern.compile("\\w+\\(\\d+,(\\d+)\\).*");
  private static final Pattern DATE_TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d{1,6}))?)?");
  private static final Pattern TIME =
      Pattern.compile("()(-?\\d{2,3}:\\d\\d:\\d\\d)(?:\\.(\\d{1,6}))?");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,65}(\\.\\d{0,38})?");

  private Fit() {}

  /** Empty where no value of one type means the same in the other. */
  public static Optional<UnaryOperator<Object>> between(ColumnType from, ColumnType to) {
    if (from.sql() == to.sql() && from.declaration().equals(to.declaration())) {
      return Optional.of(UnaryOperator.identity());
    }
    boolean text =
        from.family() == Family.TEXT || from.sql() == SqlType.ENUM || from.sql() == SqlType.SET;
    boolean number =
        text || EnumSet.of(Family.INTEGER, Family.DECIMAL, Family.REAL).contains(from.family());
    return switch (to.family()) {
      case INTEGER -> when(number, value -> integer(value, from, to));
      case DECIMAL -> when(number, value -> scaled(decimal(value, from), to.scale()));
      case REAL -> when(number, real(from, to));
      // A TIMESTAMP is an instant and the others are readings of a clock; neither is the other.
      case TEMPORAL ->
          when(
              from.sql() == to.sql()
                  || (to.sql() != SqlType.TIMESTAMP
                      && (text || (isCalendar(from) && isCalendar(to)))),
              value -> temporal(text(value, from), to));
      case TEXT ->
          when(
              from.family() != Family.BYTES && from.sql() != SqlType.TIMESTAMP,
              value -> padded(value instanceof byte[] ? value : text(value, from), to));
      case BYTES -> when(from.family() == Family.BYTES || text, value -> bytes(value, to));
      case PRINTED ->
          switch (to.sql()) {
            case ENUM, SET -> when(text, value -> labels(text(value, from), to));
            case JSON -> when(text && from.storesUtf8(), value -> json(text(value, from)));
            default -> Optional.empty();
          };
    };
  }

  private static Optional<UnaryOperator<Object>> when(boolean possible, UnaryOperator<Object> fit) {
    return possible ? Optional.of(fit) : Optional.empty();
  }

  private static boolean isCalendar(ColumnType type) {
    return type.sql() == SqlType.DATE || type.sql() == SqlType.DATETIME;
  }

  private static Object integer(Object value, ColumnType from, ColumnType to) {
    Object integer =
        value instanceof Long
            ? value
            : Values.integer(scaled(decimal(value, from), 0).toBigInteger());
    // The server would read 70 as the year 1970, and -1 as 64 bits.
    if (integer instanceof Long number
        && ((to.sql() == SqlType.YEAR && number > 0 && number < 100)
            || (to.sql() == SqlType.BIT && number < 0))) {
      throw changed();
    }
    return integer;
  }

  private static BigDecimal decimal(Object value, ColumnType from) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    String text = text(value, from);
    if (!(value instanceof Number) && !NUMBER.matcher(text).matches()) {
      throw new RuleFailure(
          "The value is not a number, and the target's column takes only numbers.");
    }
    return new BigDecimal(text);
  }

  private static BigDecimal scaled(BigDecimal value, int scale) {
    if (value.scale() > scale && value.stripTrailingZeros().scale() > scale) {
      throw changed();
    }
    return value.setScale(scale, RoundingMode.UNNECESSARY);
  }

  private static UnaryOperator<Object> real(ColumnType from, ColumnType to) {
    Matcher fixed = FIXED_REAL.matcher(to.declaration());
    int scale = fixed.matches() ? Integer.parseInt(fixed.group(1)) : -1;
    return value -> {
      if (value instanceof Double
          && scale < 0
          && (to.sql() == SqlType.DOUBLE || from.sql() == SqlType.FLOAT)) {
        return value;
      }
      BigDecimal exact = scale < 0 ? decimal(value, from) : scaled(decimal(value, from), scale);
      double real = to.sql() == SqlType.FLOAT ? exact.floatValue() : exact.doubleValue();
      if (Double.isInfinite(real)
          || (decimal(real, to).compareTo(exact) != 0 && !value.equals(real))) {
        throw changed();
      }
      return real;
    };
  }

  private static String temporal(String text, ColumnType to) {
    Matcher parts = (to.sql() == SqlType.TIME ? TIME : DATE_TIME).matcher(text);
    if (!parts.matches()) {
      throw new RuleFailure(
          "The value is not written as the target's column of dates or times needs it.");
    }
    String clock = Objects.requireNonNullElse(parts.group(2), "00:00:00");
    String fraction = Strings.padEnd(Objects.requireNonNullElse(parts.group(3), ""), 6, '0');
    if (!"000000".startsWith(fraction.substring(to.scale()))
        || (to.sql() == SqlType.DATE && !clock.equals("00:00:00"))) {
      throw changed();
    }
    return to.sql() == SqlType.DATE
        ? parts.group(1)
        : (parts.group(1) + " " + clock).strip()
            + (to.scale() == 0 ? "" : "." + fraction.substring(0, to.scale()));
  }

  private static Object padded(Object value, ColumnType to) {
    boolean endsInSpace;
    long length;
    if (value instanceof byte[] bytes) {
      endsInSpace = bytes.length > 0 && bytes[bytes.length - 1] == ' ';
      length = bytes.length;
    } else {
      String text = (String) value;
      endsInSpace = text.endsWith(" ");
      length =
          !endsInSpace
              ? 0
              : to.sql() == SqlType.VARCHAR
                  ? text.codePointCount(0, text.length())
                  : text.getBytes(UTF_8).length;
    }
    if (endsInSpace && (to.sql() == SqlType.CHAR || length > to.length())) {
      throw new RuleFailure("The target's column would drop spaces from the end of the value.");
    }
    return value;
  }

  private static byte[] bytes(Object value, ColumnType to) {
    byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    if (to.sql() == SqlType.BINARY && bytes.length != to.length()) {
      throw changed();
    }
    return bytes;
  }

  private static String json(String text) {
    if (!JsonDecimals.in(text).values().stream().allMatch(JsonDecimals::isDecimal)) {
      throw changed();
    }
    return text;
  }

  private static String labels(String text, ColumnType to) {
    List<String> parts =
        to.sql() == SqlType.SET ? Splitter.on(',').splitToList(text) : List.of(text);
    if (!text.isEmpty() && !to.labels().containsAll(parts)) {
      throw new RuleFailure("The value is not among the labels of the target's column.");
    }
    return to.labels().stream().filter(parts::contains).collect(joining(","));
  }

  static String text(Object value, ColumnType from) {
    if (value instanceof byte[] bytes) {
      return Values.decode(bytes, from)
          .orElseThrow(() -> new RuleFailure("The value is not well-formed text."));
    }
    if (value instanceof Double real) {
      String digits =
          from.sql() == SqlType.FLOAT ? Float.toString(real.floatValue()) : real.toString();
      BigDecimal decimal = new BigDecimal(digits).stripTrailingZeros();
      return Math.abs(decimal.scale()) > 15 && digits.contains("E")
          ? digits
          : decimal.toPlainString();
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static RuleFailure changed() {
    return new RuleFailure("The target's column would round, cut or pad the value.");
  }
}
