package dev.sluice.binlog.rows;

import static dev.sluice.binlog.RowImages.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.taobao.tddl.dbsync.binlog.LogBuffer;
import com.taobao.tddl.dbsync.binlog.event.RowsLogBuffer;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Values;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decodes single values. Canal does it for the types that it gets right. */
final class Cells {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};

  private final LogBuffer row;
  private @Nullable RowsLogBuffer canal;

  Cells(LogBuffer row) {
    this.row = row;
  }

  /** The value that takes the next {@code length} bytes. */
  Object read(WireColumn column, ColumnType type, int length) {
    return switch (column.type()) {
      case TINY, SHORT, INT24, LONG, LONGLONG -> integer(length, type.unsigned());
      case BIT -> unsigned(WireColumn.bigEndian(row, length));
      case YEAR -> year(row.getUint8(), type);
      case DECIMAL -> row.getDecimal(column.size(), column.scale()).setScale(column.scale());
      case FLOAT -> Double.valueOf(row.getFloat32());
      case DOUBLE -> Double.valueOf(row.getDouble64());
      case DATE, DATETIME, TIME -> byCanal(column);
      case TIMESTAMP -> timestamp(row.getBeUint32(), column.scale());
      case OLD_DATETIME -> column.scale() == 0 ? byCanal(column) : UNKNOWN;
      case OLD_TIME -> column.scale() == 0 ? oldTime(row.getInt24()) : UNKNOWN;
      case OLD_TIMESTAMP -> column.scale() == 0 ? timestamp(row.getUint32(), 0) : UNKNOWN;
      case ENUM -> Labels.ofEnum(WireColumn.littleEndian(row, length), type);
      case SET -> Labels.ofSet(WireColumn.littleEndian(row, length), type);
      case JSON -> BinaryJson.print(row.getData(length));
      case STRING, VARCHAR, BLOB, GEOMETRY, VECTOR -> string(row.getData(length), type);
      case COMPRESSED_VARCHAR, COMPRESSED_BLOB ->
          string(MariaDbCompression.expand(row.getData(length)), type);
    };
  }

  private Object integer(int bytes, boolean unsigned) {
    long bits = WireColumn.littleEndian(row, bytes);
    int unused = Long.SIZE - Byte.SIZE * bytes;
    return unsigned ? unsigned(bits) : Long.valueOf(bits << unused >> unused);
  }

  private static Object unsigned(long bits) {
    return bits >= 0 ? Long.valueOf(bits) : (Object) new BigInteger(Long.toUnsignedString(bits));
  }

  private static long year(int stored, ColumnType type) {
    long year = stored == 0 ? 0 : 1900L + stored;
    return type.declaration().equals("year(2)") ? year % 100 : year;
  }

  /** Canal's reader is never given a row's NULL bitmap, so it reads no value as NULL. */
  private Object byCanal(WireColumn column) {
    if (canal == null) {
      canal = new RowsLogBuffer(row, 0, UTF_8, 0, false);
    }
    return canal.nextValue("", 0, column.type().code, column.scale());
  }

  /** Canal prints a TIMESTAMP in the JVM's zone, which is ambiguous when clocks go back. */
  private String timestamp(long seconds, int scale) {
    int fractionBytes = (scale + 1) / 2;
    long micros = WireColumn.bigEndian(row, fractionBytes) * MICROS_PER_UNIT[fractionBytes];
    String whole =
        seconds == 0 && micros == 0
            ? "0000-00-00 00:00:00"
            : SECONDS.format(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
    return scale == 0
        ? whole
        : whole + '.' + Long.toString(1_000_000 + micros).substring(1, 1 + scale);
  }

  /** Canal misprints exactly 100 hours. */
  private static String oldTime(int packed) {
    int digits = Math.abs(packed);
    return String.format(
        Locale.ROOT,
        "%s%02d:%02d:%02d",
        packed < 0 ? "-" : "",
        digits / 10_000,
        digits / 100 % 100,
        digits % 100);
  }

  /** The binlog leaves out a fixed-length value's trailing zeros. */
  private static Object string(byte[] stored, ColumnType type) {
    return switch (type.sql()) {
      case BINARY -> Arrays.copyOf(stored, (int) type.length());
      case UUID -> uuid(Arrays.copyOf(stored, 16));
      case INET4 -> InetText.version4(Arrays.copyOf(stored, 4), 0);
      case INET6 -> InetText.version6(Arrays.copyOf(stored, 16));
      case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> Values.text(stored, type);
      default -> stored;
    };
  }

  private static String uuid(byte[] stored) {
    StringBuilder text = new StringBuilder(HexFormat.of().formatHex(stored));
    return text.insert(20, '-').insert(16, '-').insert(12, '-').insert(8, '-').toString();
  }
}
