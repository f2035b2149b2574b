package dev.sluice.database.postgres;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.UnicodeText;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Converts the values of one MySQL type to the text that PostgreSQL takes and prints, and back. */
final class ValueText {
  /** An escaped NUL whose backslash is not itself escaped. */
  private static final Pattern JSON_NUL = Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*+\\\\u0000");

  private final ColumnType type;
  private final UnicodeText unicode;

  /** Takes a plan's facts. */
  ValueText(ColumnType type, Map<String, String> facts) {
    this.type = type;
    this.unicode = new UnicodeText(type, facts);
  }

  ColumnType type() {
    return type;
  }

  /** Whether no value of the type has a {@link #flaw}. */
  boolean holdsAll() {
    return type.family() != Family.TEXT && type.family() != Family.PRINTED && !isDate();
  }

  boolean isDate() {
    return type.family() == Family.TEMPORAL && type.sql() != SqlType.TIME;
  }

  /** Why PostgreSQL cannot hold a value, if it cannot. */
  Optional<Flaw> flaw(Object value) {
    if (value instanceof byte[] bytes && type.family() == Family.TEXT) {
      return unicode.decode(bytes).map(this::flaw).orElse(Optional.of(Flaw.NOT_UNICODE));
    }
    if (!(value instanceof String text)) {
      return Optional.empty();
    }
    if (isDate()) {
      return Dates.exists(text) ? Optional.empty() : Optional.of(Flaw.NO_SUCH_DATE);
    }
    if (type.sql() == SqlType.JSON && text.contains("u0000") && JSON_NUL.matcher(text).find()) {
      return Optional.of(Flaw.NUL_IN_JSON);
    }
    return text.indexOf(0) < 0 ? Optional.empty() : Optional.of(Flaw.NUL);
  }

  /** Takes a value without a flaw. */
  String write(Object value) {
    if (value instanceof byte[] bytes) {
      return type.family() == Family.TEXT
          ? unicode.decode(bytes).orElseThrow()
          : Quoting.hex(bytes);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  /** A value that the type does not have, such as NaN, keeps a form that equals none of its own. */
  Object read(String text) {
    return switch (type.family()) {
      case INTEGER -> Objects.requireNonNullElseGet(Longs.tryParse(text), () -> number(text));
      case DECIMAL -> number(text);
      case REAL -> Double.valueOf(text);
      case TEMPORAL ->
          withFraction(text.endsWith("+00") ? text.substring(0, text.length() - 3) : text);
      case TEXT -> unicode.value(text);
      case BYTES -> HexFormat.of().parseHex(text, 2, text.length());
      case PRINTED -> text;
    };
  }

  private Object number(String text) {
    if (!Character.isDigit(text.charAt(text.length() - 1))) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
      return number;
    }
    return type.family() == Family.INTEGER
        ? Values.integer(number.toBigInteger())
        : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  /** PostgreSQL leaves out the zeros at the end of a fraction. */
  private String withFraction(String text) {
    if (type.scale() == 0) {
      return text;
    }
    int point = text.indexOf('.');
    return point < 0
        ? text + '.' + "0".repeat(type.scale())
        : Strings.padEnd(text, point + 1 + type.scale(), '0');
  }
}
