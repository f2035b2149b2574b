package dev.sluice.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes, measures and prints column values. */
public final class Values {
  private Values() {}

  /** The one form of a text column's stored bytes, the same from a SELECT as from the binlog. */
  public static Object text(byte[] stored, ColumnType type) {
    if (!type.storesUtf8()) {
      return stored;
    }
    String text = new String(stored, UTF_8);
    boolean exact =
        requireNonNull(type.collation()).startsWith("ascii")
            ? text.length() == stored.length && text.indexOf(0xFFFD) < 0
            : text.indexOf(0xFFFD) < 0 || Arrays.equals(text.getBytes(UTF_8), stored);
    return exact ? text : stored;
  }

  /** The one form of an integer. */
  public static Object integer(BigInteger value) {
    return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }

  /**
   * The number that the server keeps for an ENUM's or a SET's labels. Other text stays as it is.
   */
  public static Object numbered(String text, ColumnType type) {
    if (type.sql() == SqlType.ENUM && (text.isEmpty() || type.labels().contains(text))) {
      return type.labels().indexOf(text) + 1L;
    }
    if (type.sql() != SqlType.SET) {
      return text;
    }
    BigInteger mask = BigInteger.ZERO;
    for (String label : Splitter.on(',').split(text)) {
      mask = type.labels().contains(label) ? mask.setBit(type.labels().indexOf(label)) : mask;
    }
    return integer(mask);
  }

  /** Roughly the bytes that a row's values take. */
  public static long size(@Nullable Object[] row) {
    long size = 0;
    for (Object value : row) {
      size += size(value);
    }
    return size;
  }

  /** Roughly the bytes that a value takes. */
  public static int size(@Nullable Object value) {
    if (value instanceof String text) {
      return 8 + text.length();
    }
    return value instanceof byte[] bytes ? 8 + bytes.length : 8;
  }

  /** The stored bytes of a text column as Java's nearest character set reads them. */
  public static Optional<String> decode(byte[] stored, ColumnType type) {
    return LegacyCharsets.decode(stored, type.charset());
  }

  /** As {@link #decode}, but empty if any character would be lost. */
  public static Optional<String> decodeWhole(byte[] stored, ColumnType type) {
    return LegacyCharsets.decodeWhole(stored, type.charset());
  }

  /** Text as a value of a text column, unless its character set cannot hold it. */
  public static Optional<Object> encode(String text, ColumnType type) {
    return (type.storesUtf8()
            ? Optional.of(text.getBytes(UTF_8))
            : LegacyCharsets.encode(text, type.charset()))
        .map(stored -> text(stored, type));
  }

  /** A value for people to read, on one line, cut if it is long. */
  public static String show(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof byte[] bytes) {
      return decode(bytes, type)
          .map(Values::quoted)
          .orElseGet(
              () ->
                  "0x"
                      + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 60))
                      + (bytes.length > 60 ? "..." : ""));
    }
    if (value instanceof Double real) {
      return type.sql() == SqlType.FLOAT ? Float.toString(real.floatValue()) : real.toString();
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof String text ? quoted(text) : value.toString();
  }

  /** Control characters are escaped, so that a value cannot drive the terminal. */
  private static String quoted(String text) {
    StringBuilder shown = new StringBuilder("'");
    text.codePoints()
        .limit(120)
        .forEach(
            c ->
                shown.append(
                    Character.isISOControl(c) ? "\\x%02x".formatted(c) : Character.toString(c)));
    return shown.append(text.codePointCount(0, text.length()) > 120 ? "'..." : "'").toString();
  }
}
