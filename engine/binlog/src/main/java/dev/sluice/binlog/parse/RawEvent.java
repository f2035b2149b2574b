package dev.sluice.binlog.parse;

import com.taobao.tddl.dbsync.binlog.LogBuffer;
import com.taobao.tddl.dbsync.binlog.LogEvent;
import java.util.Arrays;
import java.util.zip.CRC32;

/** A view of one binlog event's bytes, or of their beginning if it was too large to hold. */
public final class RawEvent {
  static final int HEADER_LENGTH = 19;

  private final byte[] bytes;
  private final int start;
  private final int length;
  private final LogBuffer fields;

  public RawEvent(byte[] bytes, int start, int length) {
    this.bytes = bytes;
    this.start = start;
    this.length = length;
    this.fields = new LogBuffer(bytes, start, length);
  }

  public long declaredLength() {
    return fields.getUint32(LogEvent.EVENT_LEN_OFFSET);
  }

  long epochSeconds() {
    return fields.getUint32(0);
  }

  int type() {
    return fields.getUint8(LogEvent.EVENT_TYPE_OFFSET);
  }

  long serverId() {
    return fields.getUint32(LogEvent.SERVER_ID_OFFSET);
  }

  /** The low 32 bits of the offset at which the event ends, or 0 where the server left it out. */
  long endOffset() {
    return fields.getUint32(LogEvent.LOG_POS_OFFSET);
  }

  boolean ignorable() {
    return (fields.getUint16(LogEvent.FLAGS_OFFSET) & LogEvent.LOG_EVENT_IGNORABLE_F) != 0;
  }

  boolean whole() {
    return length == declaredLength();
  }

  /** The event without its last four bytes, which must be the checksum of the others. */
  RawEvent verified() {
    int covered = length - LogEvent.BINLOG_CHECKSUM_LEN;
    CRC32 checksum = new CRC32();
    checksum.update(bytes, start, covered);
    if (checksum.getValue() != fields.getUint32(covered)) {
      throw new IllegalArgumentException("its checksum is wrong");
    }
    return new RawEvent(bytes, start, covered);
  }

  /** A cursor at the event's first byte. */
  LogBuffer buffer() {
    return new LogBuffer(bytes, start, length);
  }

  /** A cursor just after the common header. */
  LogBuffer body() {
    return buffer().position(HEADER_LENGTH);
  }

  /** Whether the bytes from this offset to the end are those. */
  boolean endsWith(int offset, byte[] expected) {
    return Arrays.equals(bytes, start + offset, start + length, expected, 0, expected.length);
  }
}
