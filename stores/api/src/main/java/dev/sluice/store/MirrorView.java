package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What one table of a store should hold, by the mirror as it is now. */
public interface MirrorView {
  /** Takes some of the rows. */
  interface Visitor {
    void visit(Map<RowKey, Cells> rows) throws InterruptedException;
  }

  /** The table's name in the store. */
  String table();

  /** Those of these rows that should exist. */
  Map<RowKey, Cells> read(Collection<RowKey> keys);

  /** Visits every row once, in bounded memory. */
  void scan(Visitor visitor) throws InterruptedException;

  /** A key for people to read. */
  String show(RowKey key);

  /**
   * The writes that make these rows match the mirror. Take the stamp before this call, so that any
   * change that this read misses gets a higher stamp and wins.
   */
  default List<RowStore.Write> writes(Collection<RowKey> keys, long stamp) {
    Map<RowKey, Cells> rows = read(keys);
    return keys.stream()
        .map(key -> new RowStore.Write(key, rows.getOrDefault(key, Cells.NONE), stamp))
        .toList();
  }
}
