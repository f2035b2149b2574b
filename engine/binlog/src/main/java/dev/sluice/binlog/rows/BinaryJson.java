package dev.sluice.binlog.rows;

import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_FALSE_LITERAL;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_NULL_LITERAL;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TRUE_LITERAL;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_DOUBLE;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_INT16;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_INT32;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_INT64;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_LARGE_ARRAY;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_LARGE_OBJECT;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_LITERAL;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_OPAQUE;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_SMALL_ARRAY;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_SMALL_OBJECT;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_STRING;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_UINT16;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_UINT32;
import static com.taobao.tddl.dbsync.binlog.JsonConversion.JSONB_TYPE_UINT64;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.taobao.tddl.dbsync.binlog.LogBuffer;
import dev.sluice.binlog.RowImages;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Prints MySQL's binary JSON exactly as the server does. Canal's printer differs in its escapes and
 * its doubles, and cuts a string at a zero character.
 */
final class BinaryJson {
  private final LogBuffer document;
  private final StringBuilder text = new StringBuilder();
  private boolean exact = true;

  private BinaryJson(byte[] stored) {
    this.document = new LogBuffer(stored, 0, stored.length);
  }

  /** The text, or UNKNOWN for a document with a date, a time or a binary string in it. */
  static Object print(byte[] stored) {
    if (stored.length == 0) {
      return "null";
    }
    BinaryJson json = new BinaryJson(stored);
    json.value(stored[0], 1);
    return json.exact ? json.text.toString() : RowImages.UNKNOWN;
  }

  private void value(int type, int offset) {
    document.position(offset);
    switch (type) {
      case JSONB_TYPE_SMALL_OBJECT -> container(offset, Short.BYTES, true);
      case JSONB_TYPE_LARGE_OBJECT -> container(offset, Integer.BYTES, true);
      case JSONB_TYPE_SMALL_ARRAY -> container(offset, Short.BYTES, false);
      case JSONB_TYPE_LARGE_ARRAY -> container(offset, Integer.BYTES, false);
      case JSONB_TYPE_LITERAL -> literal(document.getUint8());
      case JSONB_TYPE_INT16 -> text.append(document.getInt16());
      case JSONB_TYPE_UINT16 -> text.append(document.getUint16());
      case JSONB_TYPE_INT32 -> text.append(document.getInt32());
      case JSONB_TYPE_UINT32 -> text.append(document.getUint32());
      case JSONB_TYPE_INT64 -> text.append(document.getLong64());
      case JSONB_TYPE_UINT64 -> text.append(Long.toUnsignedString(document.getLong64()));
      case JSONB_TYPE_DOUBLE -> {
        Optional<String> printed = JsonDoubles.print(document.getDouble64());
        printed.ifPresentOrElse(text::append, () -> exact = false);
      }
      case JSONB_TYPE_STRING -> string(variableLength());
      case JSONB_TYPE_OPAQUE -> opaque(document.getUint8());
      default -> exact = false;
    }
  }

  /** A count and a size, an entry for each key, then one for each value; offsets are from start. */
  private void container(int start, int width, boolean object) {
    int count = number(start, width);
    int keyEntries = start + 2 * width;
    int keyEntry = width + Short.BYTES;
    int valueEntries = keyEntries + (object ? count * keyEntry : 0);
    text.append(object ? '{' : '[');
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        text.append(", ");
      }
      if (object) {
        int keyOffset = number(keyEntries + i * keyEntry, width);
        int keyLength = document.getUint16();
        document.position(start + keyOffset);
        string(keyLength);
        text.append(": ");
      }
      int entry = valueEntries + i * (1 + width);
      int type = document.getUint8(entry);
      value(type, inlined(type, width) ? entry + 1 : start + number(entry + 1, width));
    }
    text.append(object ? '}' : ']');
  }

  private static boolean inlined(int type, int width) {
    return switch (type) {
      case JSONB_TYPE_LITERAL, JSONB_TYPE_INT16, JSONB_TYPE_UINT16 -> true;
      case JSONB_TYPE_INT32, JSONB_TYPE_UINT32 -> width == Integer.BYTES;
      default -> false;
    };
  }

  private void literal(int code) {
    switch (code) {
      case JSONB_NULL_LITERAL -> text.append("null");
      case JSONB_TRUE_LITERAL -> text.append("true");
      case JSONB_FALSE_LITERAL -> text.append("false");
      default -> exact = false;
    }
  }

  private void opaque(int columnType) {
    if (columnType != WireType.DECIMAL.code) {
      exact = false;
      return;
    }
    variableLength();
    int digits = document.getUint8();
    int scale = document.getUint8();
    text.append(document.getDecimal(digits, scale).setScale(scale).toPlainString());
  }

  private void string(int bytes) {
    String content = document.getFullString(bytes, UTF_8);
    text.append('"');
    for (int i = 0; i < content.length(); i++) {
      char c = content.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(c);
      if (escape >= 0) {
        text.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (c < ' ') {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        text.append(c);
      }
    }
    text.append('"');
  }

  private int number(int offset, int width) {
    return Math.toIntExact(WireColumn.littleEndian(document.position(offset), width));
  }

  /** Seven bits a byte, lowest first; the top bit says that more follow. */
  private int variableLength() {
    int length = 0;
    for (int shift = 0; ; shift += 7) {
      int next = document.getUint8();
      length |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return length;
      }
    }
  }
}
