package dev.sluice.binlog.rows;

import com.taobao.tddl.dbsync.binlog.LogBuffer;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;

/**
 * A column as a table map describes it.
 *
 * @param type its type
 * @param size bytes of a string, ENUM or SET, bytes of a blob's length, digits of DECIMAL, bits of
 *     BIT
 * @param scale digits after the point
 */
record WireColumn(WireType type, int size, int scale) {
  private static final int[] BYTES_OF_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4};

  // Indexed by scale. For MariaDB's older fractional formats the scale comes from the schema, since
  // the table map lacks it.
  private static final int[] OLD_TIME_BYTES = {3, 4, 4, 5, 5, 5, 6};
  private static final int[] OLD_DATETIME_BYTES = {8, 6, 6, 7, 7, 7, 8};

  static WireColumn read(WireType type, LogBuffer metadata) {
    int first = type.metadataBytes > 0 ? metadata.getUint8() : 0;
    int second = type.metadataBytes > 1 ? metadata.getUint8() : 0;
    return switch (type) {
      // The first byte is the real type, with bits 8 and 9 of the length folded into it.
      case STRING -> new WireColumn(WireType.of(first | 0x30), (~first & 0x30) << 4 | second, 0);
      case VARCHAR, COMPRESSED_VARCHAR -> new WireColumn(type, second << 8 | first, 0);
      case BIT -> new WireColumn(type, second * 8 + first, 0);
      case TIMESTAMP, DATETIME, TIME -> new WireColumn(type, 0, first);
      default -> new WireColumn(type, first, second);
    };
  }

  /** Whether the server logs a column of that type like this. */
  boolean carries(ColumnType declared) {
    if (declared.equals(ColumnType.UNKNOWN)) {
      // The length of these is not in the table map.
      return type != WireType.OLD_TIME
          && type != WireType.OLD_DATETIME
          && type != WireType.OLD_TIMESTAMP;
    }
    SqlType sql = declared.sql();
    return switch (type) {
      case TINY -> sql == SqlType.TINYINT;
      case SHORT -> sql == SqlType.SMALLINT;
      case INT24 -> sql == SqlType.MEDIUMINT;
      case LONG -> sql == SqlType.INT;
      case LONGLONG -> sql == SqlType.BIGINT;
      case FLOAT -> sql == SqlType.FLOAT;
      case DOUBLE -> sql == SqlType.DOUBLE;
      case YEAR -> sql == SqlType.YEAR;
      case DATE -> sql == SqlType.DATE;
      case OLD_TIME -> sql == SqlType.TIME;
      case OLD_DATETIME -> sql == SqlType.DATETIME;
      case OLD_TIMESTAMP -> sql == SqlType.TIMESTAMP;
      case TIME -> sql == SqlType.TIME && scale == declared.scale();
      case DATETIME -> sql == SqlType.DATETIME && scale == declared.scale();
      case TIMESTAMP -> sql == SqlType.TIMESTAMP && scale == declared.scale();
      case BIT -> sql == SqlType.BIT && size == declared.length();
      case DECIMAL ->
          sql == SqlType.DECIMAL && size == declared.length() && scale == declared.scale();
      case ENUM -> sql == SqlType.ENUM;
      case SET -> sql == SqlType.SET;
      case JSON -> sql == SqlType.JSON;
      case GEOMETRY -> sql == SqlType.GEOMETRY;
      case VECTOR -> sql == SqlType.VECTOR;
      case BLOB, COMPRESSED_BLOB -> size == lengthBytes(sql);
      case VARCHAR -> sql == SqlType.VECTOR || carriesVarying(declared, size);
      case COMPRESSED_VARCHAR -> carriesVarying(declared, size - 1);
      case STRING ->
          switch (sql) {
            case CHAR, BINARY -> holds(size, declared);
            case UUID, INET6 -> size == 16;
            case INET4 -> size == 4;
            default -> false;
          };
    };
  }

  WireColumn withScale(int declaredScale) {
    return new WireColumn(type, size, declaredScale);
  }

  /** The bytes of the value at the cursor, which moves past the length if one is stored. */
  int valueLength(LogBuffer row) {
    return switch (type) {
      case TINY, YEAR -> 1;
      case SHORT -> 2;
      case INT24, DATE -> 3;
      case LONG, FLOAT -> 4;
      case LONGLONG, DOUBLE -> 8;
      case OLD_TIME -> OLD_TIME_BYTES[scale];
      case OLD_DATETIME -> OLD_DATETIME_BYTES[scale];
      case TIME -> 3 + (scale + 1) / 2;
      case TIMESTAMP, OLD_TIMESTAMP -> 4 + (scale + 1) / 2;
      case DATETIME -> 5 + (scale + 1) / 2;
      case BIT -> (size + 7) / 8;
      case DECIMAL -> decimalBytes(size - scale) + decimalBytes(scale);
      case ENUM, SET -> size;
      case STRING, VARCHAR, COMPRESSED_VARCHAR -> size > 255 ? row.getUint16() : row.getUint8();
      case BLOB, COMPRESSED_BLOB, JSON, GEOMETRY, VECTOR ->
          Math.toIntExact(littleEndian(row, size));
    };
  }

  static long littleEndian(LogBuffer row, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) row.getUint8() << (8 * i);
    }
    return value;
  }

  static long bigEndian(LogBuffer row, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << 8 | row.getUint8();
    }
    return value;
  }

  private static int decimalBytes(int digits) {
    return digits / 9 * 4 + BYTES_OF_DIGITS[digits % 9];
  }

  private static boolean carriesVarying(ColumnType declared, int bytes) {
    return (declared.sql() == SqlType.VARCHAR || declared.sql() == SqlType.VARBINARY)
        && holds(bytes, declared);
  }

  /** A character set reserves one, two, three or four bytes for each character. */
  private static boolean holds(int bytes, ColumnType declared) {
    long length = declared.length();
    return bytes == length
        || (declared.family() == Family.TEXT
            && (bytes == 2 * length || bytes == 3 * length || bytes == 4 * length));
  }

  private static int lengthBytes(SqlType sql) {
    return switch (sql) {
      case TINYTEXT, TINYBLOB -> 1;
      case TEXT, BLOB -> 2;
      case MEDIUMTEXT, MEDIUMBLOB -> 3;
      case LONGTEXT, LONGBLOB -> 4;
      default -> 0;
    };
  }
}
