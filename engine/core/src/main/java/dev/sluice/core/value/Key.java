package dev.sluice.core.value;

import dev.sluice.core.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The values of a row's key. Keys are equal only when their values are identical, so two keys that
 * differ here may still be one key to a case-blind column.
 */
@SuppressWarnings("ArrayRecordComponent") // Hot path; equality is by content.
public record Key(@Nullable Object[] values) {
  /** The key of a row whose first columns are the key's. */
  public static Key of(@Nullable Object[] row, int size) {
    return new Key(Arrays.copyOf(row, size));
  }

  /** For people: {@code id=7}, given the key's columns. */
  public String show(List<Column> columns) {
    StringJoiner shown = new StringJoiner(", ");
    for (int i = 0; i < values.length; i++) {
      shown.add(columns.get(i).name() + "=" + Values.show(values[i], columns.get(i).type()));
    }
    return shown.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.deepEquals(values, key.values);
  }

  /** The same in every process, because lanes are chosen by it. */
  @Override
  public int hashCode() {
    int hash = 1;
    for (Object value : values) {
      hash =
          31 * hash
              + (value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value));
    }
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }
}
