package dev.sluice.core.value;

import org.jspecify.annotations.Nullable;

/** The size above which a row is a reject. It bounds the memory that one row takes on its way. */
public final class RowLimit {
  public static final int BYTES = 32 << 20;
  public static final String REASON = "The row is larger than the limit of 32 MiB.";

  /** The most bytes that one character takes in a record. */
  private static final int ESCAPED = 6;

  private RowLimit() {}

  public static boolean exceededBy(@Nullable Object[] row) {
    if (Values.size(row) < BYTES / ESCAPED) {
      return false;
    }
    long bytes = 0;
    for (Object value : row) {
      bytes +=
          value instanceof String text
              ? text.chars().mapToLong(RowLimit::weight).sum()
              : Values.size(value);
    }
    return bytes > BYTES;
  }

  private static long weight(int c) {
    if (c < ' ' && c != '\n' && c != '\r' && c != '\t') {
      return ESCAPED;
    }
    return c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate((char) c) ? 2 : 3;
  }
}
