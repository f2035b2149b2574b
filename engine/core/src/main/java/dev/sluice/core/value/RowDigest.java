package dev.sluice.core.value;

import com.alibaba.fastjson2.JSONWriter;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Shorts;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a row that has no key. It is the same for a clean row and for what the target gives
 * back of it.
 */
public final class RowDigest {
  /**
   * Rows are compared and written again in this many buckets, by their digests' first two bytes.
   */
  public static final int BUCKETS = 1 << 16;

  private RowDigest() {}

  /** Of a row's values from one position on. */
  public static byte[] of(@Nullable Object[] row, int from, List<Column> columns) {
    try (JSONWriter json = ValueJson.writer()) {
      for (int i = from; i < row.length; i++) {
        Object value = row[i];
        ValueJson.write(
            json,
            value instanceof String text && columns.get(i).type().sql() == SqlType.JSON
                ? JsonDocuments.normalForm(text)
                : value instanceof BigDecimal decimal
                    ? decimal.stripTrailingZeros()
                    : value instanceof Double real ? (Object) (real + 0.0) : value);
        json.writeComma();
      }
      return Arrays.copyOf(Hashing.sha256().hashBytes(json.getBytes()).asBytes(), 16);
    }
  }

  public static int bucket(byte[] digest) {
    return Short.toUnsignedInt(Shorts.fromByteArray(Arrays.copyOf(digest, 2)));
  }
}
