package dev.sluice.binlog.rows;

/** A column's type as the binlog has it, with its code and the bytes of its metadata. */
enum WireType {
  TINY(1, 0),
  SHORT(2, 0),
  LONG(3, 0),
  FLOAT(4, 1),
  DOUBLE(5, 1),
  OLD_TIMESTAMP(7, 0),
  LONGLONG(8, 0),
  INT24(9, 0),
  DATE(10, 0),
  OLD_TIME(11, 0),
  OLD_DATETIME(12, 0),
  YEAR(13, 0),
  VARCHAR(15, 2),
  BIT(16, 2),
  TIMESTAMP(17, 1),
  DATETIME(18, 1),
  TIME(19, 1),
  COMPRESSED_BLOB(140, 1),
  COMPRESSED_VARCHAR(141, 2),
  VECTOR(242, 1),
  JSON(245, 1),
  DECIMAL(246, 2),
  ENUM(247, 2),
  SET(248, 2),
  BLOB(252, 1),
  STRING(254, 2),
  GEOMETRY(255, 1);

  final int code;
  final int metadataBytes;

  WireType(int code, int metadataBytes) {
    this.code = code;
    this.metadataBytes = metadataBytes;
  }

  static WireType of(int code) {
    for (WireType type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    throw new IllegalArgumentException("column type " + code + " is unknown");
  }
}
