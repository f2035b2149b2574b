package dev.sluice.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Checks a computed value against the type of the column that would be created for it. */
final class Fit {
  private Fit() {}

  static boolean holds(ColumnType type, Object value) {
    return switch (type.family()) {
      case INTEGER -> {
        BigInteger number = new BigInteger(value.toString());
        int bits = type.sql() == SqlType.INT ? 32 : 64;
        yield type.unsigned()
            ? (number.signum() >= 0 && number.bitLength() <= bits)
            : number.bitLength() < bits;
      }
      case DECIMAL ->
          value instanceof BigDecimal number
              && number.scale() == type.scale()
              && number.precision() <= type.length();
      case REAL -> value instanceof Double number && Double.isFinite(number);
      case TEMPORAL -> {
        String time =
            "\\d\\d:\\d\\d:\\d\\d" + (type.scale() > 0 ? "\\.\\d{" + type.scale() + "}" : "");
        String date = "\\d{4}-\\d\\d-\\d\\d";
        yield ((String) value)
            .matches(
                type.sql() == SqlType.DATE
                    ? date
                    : type.sql() == SqlType.TIME ? "-?\\d?" + time : date + " " + time);
      }
      case TEXT ->
          value instanceof String text
              && type.charset().equals("utf8mb4")
              && (type.sql() == SqlType.VARCHAR
                      ? text.codePoints().count()
                      : text.getBytes(UTF_8).length)
                  <= type.length();
      case BYTES -> value instanceof byte[] bytes && bytes.length <= type.length();
      case PRINTED -> value instanceof String;
    };
  }
}
