package dev.sluice.store;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What one table of a store should hold, by the mirror as it is now. */
public interface MirrorView {
  /** The table's name in the store. */
  String table();

  /** Those of these rows that should exist. */
  Map<RowKey, Cells> read(Collection<RowKey> keys);

  /** Visits every row once, in bounded memory. */
  void scan(Consumer<Map<RowKey, Cells>> visitor);

  /** The rows of this table that a parcel changes. */
  Set<RowKey> changedBy(Parcel parcel);

  /** A key for people to read. */
  String show(RowKey key);

  /** Each of these rows, with no cells if it should not exist. */
  default Map<RowKey, Cells> states(Collection<RowKey> keys) {
    Map<RowKey, Cells> rows = new HashMap<>(read(keys));
    keys.forEach(key -> rows.putIfAbsent(key, Cells.NONE));
    return rows;
  }
}
