package dev.sluice.binlog.rows;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * MariaDB's envelope for compressed columns and events: a header byte, the original length, and a
 * deflate stream. A header of zero says that the rest is stored as it is.
 */
public final class MariaDbCompression {
  private static final int ZLIB = 8;
  private static final int NO_ZLIB_WRAPPER = 0x08;
  private static final int LENGTH_BYTES = 0x07;

  private MariaDbCompression() {}

  public static byte[] expand(byte[] stored) {
    if (stored.length == 0) {
      return stored;
    }
    int header = Byte.toUnsignedInt(stored[0]);
    if (header == 0) {
      return Arrays.copyOfRange(stored, 1, stored.length);
    }
    int start = 1 + (header & LENGTH_BYTES);
    long length = 0;
    for (int i = 1; i < start; i++) {
      length = length << 8 | Byte.toUnsignedInt(stored[i]);
    }
    if (header >> 4 != ZLIB || length > BinlogRows.LARGEST_EVENT) {
      throw new IllegalArgumentException("it is not zlib, or larger than an eighth of the heap");
    }
    Inflater inflater = new Inflater((header & NO_ZLIB_WRAPPER) != 0);
    try {
      byte[] expanded = new byte[Math.toIntExact(length)];
      inflater.setInput(stored, start, stored.length - start);
      if (inflater.inflate(expanded) != length) {
        throw new DataFormatException("shorter than declared");
      }
      return expanded;
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("its compressed data is damaged", e);
    } finally {
      inflater.end();
    }
  }
}
