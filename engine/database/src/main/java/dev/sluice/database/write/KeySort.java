package dev.sluice.database.write;

import com.google.common.primitives.Ints;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows roughly in the order of their keys, in which a server writes scattered keys a fifth
 * faster. It goes by the start of the key's first column. Rows with the same start keep their
 * order, so keys that are equal only to the server do too.
 */
final class KeySort {
  /** Fewer rows seldom meet on a page. */
  private static final int FEWEST = 1_000;

  private static final int INDEX_BITS = 20;
  private static final int START_LENGTH = 4;

  private KeySort() {}

  /** Empty if they are in order, or are best left as they are. */
  static Optional<List<Outcome>> sorted(Collection<Outcome> outcomes, ColumnType firstColumn) {
    if (outcomes.size() < FEWEST || outcomes.size() >> INDEX_BITS > 0) {
      return Optional.empty();
    }
    long[] places = new long[outcomes.size()];
    long lowest = Long.MAX_VALUE;
    long highest = 0;
    boolean inOrder = true;
    int count = 0;
    for (Outcome outcome : outcomes) {
      long place = place(outcome.key().values()[0], firstColumn);
      if (place < 0) {
        return Optional.empty();
      }
      inOrder &= place >= highest;
      lowest = Math.min(lowest, place);
      highest = Math.max(highest, place);
      places[count++] = place;
    }
    if (inOrder) {
      return Optional.empty();
    }
    // Each place makes room for its row's index, so that plain numbers are sorted.
    int excess = Math.max(0, INDEX_BITS + 1 - Long.numberOfLeadingZeros(highest - lowest));
    for (int i = 0; i < count; i++) {
      places[i] = (((places[i] - lowest) >> excess) << INDEX_BITS) | i;
    }
    Arrays.sort(places);
    List<Outcome> given = new ArrayList<>(outcomes);
    List<Outcome> sorted = new ArrayList<>(count);
    for (long place : places) {
      sorted.add(given.get((int) (place & ((1 << INDEX_BITS) - 1))));
    }
    return Optional.of(sorted);
  }

  /**
   * Negative for a value that has no place. Text has one only if it starts with hex digits, as a
   * UUID does, since every collation tells those apart.
   */
  private static long place(@Nullable Object value, ColumnType type) {
    if (value instanceof Long number) {
      return number;
    }
    if (value instanceof byte[] bytes
        && type.family() == Family.BYTES
        && bytes.length >= START_LENGTH) {
      return Integer.toUnsignedLong(Ints.fromByteArray(bytes));
    }
    if (!(value instanceof String text)
        || type.family() != Family.TEXT
        || text.length() < START_LENGTH) {
      return -1;
    }
    long place = 0;
    for (int i = 0; i < START_LENGTH; i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return -1;
      }
      place = 16 * place + HexFormat.fromHexDigit(text.charAt(i));
    }
    return place;
  }
}
