package dev.sluice.core.value;

import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values as JSON, without loss: integers as numbers, bytes as {@code ["base64"]}, and all else as
 * strings.
 */
public final class ValueJson {
  private ValueJson() {}

  public static JSONWriter writer() {
    return JSONWriter.ofUTF8(JSONWriter.Feature.LargeObject);
  }

  public static void write(JSONWriter json, @Nullable Object value) {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Long number) {
      json.writeInt64(number.longValue());
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof byte[] bytes) {
      json.startArray();
      json.writeBase64(bytes);
      json.endArray();
    } else if (value instanceof BigInteger number) {
      json.writeBigInt(number);
    } else {
      json.writeString(
          value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
    }
  }

  public static void writeArray(JSONWriter json, @Nullable Object[] values) {
    json.startArray();
    for (int i = 0; i < values.length; i++) {
      if (i > 0) {
        json.writeComma();
      }
      write(json, values[i]);
    }
    json.endArray();
  }

  /** Reads this many values, of the first of these columns. */
  public static @Nullable Object[] read(JSONReader json, List<Column> columns, int count) {
    @Nullable Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] = json.nextIfNull() ? null : read(json, columns.get(i).type());
    }
    return values;
  }

  /** Keys as an array of arrays. */
  public static String writeKeys(Collection<Key> keys) {
    try (JSONWriter json = writer()) {
      json.startArray();
      int written = 0;
      for (Key key : keys) {
        if (written++ > 0) {
          json.writeComma();
        }
        writeArray(json, key.values());
      }
      json.endArray();
      return json.toString();
    }
  }

  public static List<Key> readKeys(String text, List<Column> keyColumns) {
    try (JSONReader json = JSONReader.of(text)) {
      List<Key> keys = new ArrayList<>();
      json.nextIfArrayStart();
      while (json.nextIfArrayStart()) {
        keys.add(new Key(read(json, keyColumns, keyColumns.size())));
        json.nextIfArrayEnd();
        json.nextIfComma();
      }
      return keys;
    }
  }

  private static Object read(JSONReader json, ColumnType type) {
    if (json.nextIfArrayStart()) {
      byte[] bytes = Base64.getDecoder().decode(json.readString());
      json.nextIfArrayEnd();
      json.nextIfComma();
      return bytes;
    }
    return switch (type.family()) {
      case INTEGER ->
          type.sql() == SqlType.BIT || (type.sql() == SqlType.BIGINT && type.unsigned())
              ? Values.integer(json.readBigInteger())
              : (Object) json.readInt64Value();
      case DECIMAL -> new BigDecimal(json.readString());
      case REAL -> Double.valueOf(json.readString());
      case TEMPORAL, TEXT, BYTES, PRINTED -> json.readString();
    };
  }
}
