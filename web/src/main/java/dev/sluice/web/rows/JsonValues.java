package dev.sluice.web.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Column values in the API's JSON. What is read from a clean table can be posted again. */
final class JsonValues {
  /** More digits than any column has. A larger exponent would take all memory to spell out. */
  private static final int MOST_DIGITS = 400;

  private JsonValues() {}

  static @Nullable Object write(@Nullable Object value, ColumnType type) {
    if (value instanceof byte[] bytes) {
      return type.family() == Family.TEXT
          ? Values.decode(bytes, type).orElseGet(() -> new String(bytes, UTF_8))
          : Base64.getEncoder().encodeToString(bytes);
    }
    if (value instanceof Double real && type.sql() == SqlType.FLOAT) {
      return real.floatValue();
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value;
  }

  /** The value of JSON that is not null, unless the column would not hold it as it is. */
  static Optional<Object> read(Object json, ColumnType type) {
    return switch (type.family()) {
      case INTEGER ->
          json instanceof Boolean flag
                  && (type.sql() == SqlType.TINYINT || type.sql() == SqlType.BIT)
              ? Optional.of(flag ? 1L : 0L)
              : number(json, 0).map(number -> Values.integer(number.toBigInteger()));
      case DECIMAL -> number(json, type.scale()).map(number -> number);
      case REAL ->
          number(json, MOST_DIGITS)
              .filter(number -> Double.isFinite(number.doubleValue()))
              .map(BigDecimal::doubleValue);
      case TEMPORAL ->
          text(json)
              .flatMap(text -> type.sql() == SqlType.TIMESTAMP ? utc(text) : Optional.of(text));
      case BYTES -> text(json).flatMap(JsonValues::bytes);
      case TEXT, PRINTED ->
          (json instanceof Map || json instanceof List) && takesDocuments(type)
              ? wellFormed(JSON.toJSONString(json, JSONWriter.Feature.WriteNulls)).map(text -> text)
              : text(json).map(text -> text);
    };
  }

  /** What kind of JSON value this is, for an error. */
  static String kind(Object json) {
    if (json instanceof Map || json instanceof List) {
      return json instanceof Map ? "object" : "array";
    }
    return json instanceof Number ? "number" : json instanceof Boolean ? "boolean" : "string";
  }

  /** What a column takes, for an error. */
  static String wanted(ColumnType type) {
    return switch (type.family()) {
      case INTEGER -> "a whole number";
      case DECIMAL -> "a number with at most " + type.scale() + " digit(s) after the point";
      case REAL -> "a number";
      case TEMPORAL -> "a date or time as text, such as \"2026-01-31 12:00:00\"";
      case BYTES -> "bytes as base64 text";
      case TEXT, PRINTED -> "Unicode text";
    };
  }

  /** MariaDB's JSON is a LONGTEXT. */
  private static boolean takesDocuments(ColumnType type) {
    return type.sql() == SqlType.JSON || type.sql() == SqlType.LONGTEXT;
  }

  /** A number may come as text, which is the only way for JavaScript to send a long one. */
  private static Optional<BigDecimal> number(Object json, int mostFractionDigits) {
    Optional<BigDecimal> number =
        json instanceof Number
            ? Optional.of(new BigDecimal(json.toString()))
            : text(json)
                .filter(text -> text.matches("-?\\d{1,100}(\\.\\d{1,100})?"))
                .map(BigDecimal::new);
    return number
        .filter(value -> Math.abs((long) value.scale()) <= MOST_DIGITS)
        .filter(value -> value.stripTrailingZeros().scale() <= mostFractionDigits);
  }

  private static Optional<String> text(Object json) {
    return json instanceof String text ? wellFormed(text) : Optional.empty();
  }

  /** Half a surrogate pair would be stored as a question mark. */
  private static Optional<String> wellFormed(String text) {
    return Optional.of(text).filter(UTF_8.newEncoder()::canEncode);
  }

  private static Optional<Object> bytes(String base64) {
    try {
      return Optional.of(Base64.getDecoder().decode(base64));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Optional<Object> utc(String text) {
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.length() == 10 ? text + "T00:00" : text.replace(' ', 'T'),
              OffsetDateTime::from,
              LocalDateTime::from);
      return Optional.of(
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
              parsed instanceof OffsetDateTime zoned
                  ? zoned.withOffsetSameInstant(ZoneOffset.UTC)
                  : parsed));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
