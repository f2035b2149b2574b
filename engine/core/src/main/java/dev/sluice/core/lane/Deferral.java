package dev.sluice.core.lane;

import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.core.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/**
 * Rows that are to be read from the source again, because their changes could not be applied when
 * they came. It waits in the sluice database until the bridge has done so.
 *
 * @param via how the rows are found: the id of a {@link Lookup}, or {@link #ALL}
 * @param size how many values it has
 * @param values as {@link dev.sluice.core.value.ValueJson#writeKeys} writes them
 */
public record Deferral(String via, int size, String values) {
  /** Every row of the table. */
  public static final Deferral ALL = new Deferral("all", 0, "[]");

  public static final int MOST_VALUES = 5_000;

  private static final int MOST_BYTES = 64 << 10;

  /** In pieces that each fit a record and a statement. */
  public static List<Deferral> of(Lookup lookup, Collection<Key> values) {
    List<Deferral> pieces = new ArrayList<>();
    List<Key> piece = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Key> all = values.iterator(); all.hasNext(); ) {
      Key value = all.next();
      piece.add(value);
      bytes += Values.size(value.values());
      if (!all.hasNext() || piece.size() == MOST_VALUES || bytes > MOST_BYTES) {
        pieces.add(new Deferral(lookup.id(), piece.size(), ValueJson.writeKeys(piece)));
        piece.clear();
        bytes = 0;
      }
    }
    return pieces;
  }
}
