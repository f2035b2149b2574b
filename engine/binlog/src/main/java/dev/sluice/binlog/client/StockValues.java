package dev.sluice.binlog.client;

import static dev.sluice.binlog.RowImages.UNKNOWN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.sluice.binlog.rows.Labels;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.util.Arrays;
import java.util.Locale;

/** Recovers the values that a stock Canal's strings preserve exactly. All others are UNKNOWN. */
public final class StockValues {
  private static final CharMatcher ONE_BYTE = CharMatcher.inRange('\0', (char) 0xFF);

  private StockValues() {}

  static Object of(CanalEntry.Column cell, ColumnType type) {
    return of(cell.getValue(), cell.getSqlType(), cell.getMysqlType(), type);
  }

  /** Takes a value's text, and the JDBC and MySQL types that Canal took its column to have. */
  public static Object of(String text, int sqlType, String mysqlType, ColumnType type) {
    try {
      return convert(text, sqlType == Types.BLOB, mysqlType, type);
    } catch (NumberFormatException | ArithmeticException | IndexOutOfBoundsException mangled) {
      return UNKNOWN;
    }
  }

  private static Object convert(String text, boolean asBytes, String mysqlType, ColumnType type) {
    return switch (type.sql()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
          mysqlType.toLowerCase(Locale.ROOT).contains("unsigned") == type.unsigned()
              ? Values.integer(new BigInteger(text))
              : UNKNOWN;
      case BIT -> Values.integer(new BigInteger(text));
      case YEAR -> type.declaration().equals("year(2)") ? UNKNOWN : Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text).setScale(type.scale());
      case FLOAT -> Double.valueOf(Float.parseFloat(text));
      case DOUBLE -> Double.valueOf(text);
      case DATE, DATETIME, TIME -> text;
      case ENUM -> Labels.ofEnum(Long.parseLong(text), type);
      case SET -> Labels.ofSet(new BigInteger(text).longValue(), type);
      case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
          asBytes ? Values.text(text.getBytes(ISO_8859_1), type) : decodedText(text, type);
      case BINARY ->
          asBytes ? Arrays.copyOf(text.getBytes(ISO_8859_1), (int) type.length()) : UNKNOWN;
      case VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY ->
          asBytes ? text.getBytes(ISO_8859_1) : UNKNOWN;
      case TIMESTAMP, JSON, UUID, INET4, INET6, VECTOR -> UNKNOWN;
    };
  }

  /**
   * Canal decodes every column by one setting, taken here to be UTF-8 or ISO-8859-1. ASCII is the
   * same in both; other text is kept only where it cannot be UTF-8 that was read as ISO-8859-1.
   */
  private static Object decodedText(String text, ColumnType type) {
    if (CharMatcher.ascii().matchesAllOf(text)) {
      return Values.text(text.getBytes(ISO_8859_1), type);
    }
    boolean ambiguous = ONE_BYTE.matchesAllOf(text) && Utf8.isWellFormed(text.getBytes(ISO_8859_1));
    return type.charset().startsWith("utf8") && !ambiguous && text.indexOf(0xFFFD) < 0
        ? text
        : UNKNOWN;
  }
}
