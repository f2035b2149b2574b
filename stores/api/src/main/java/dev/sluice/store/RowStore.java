package dev.sluice.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * An open connection to a store that holds rows. A missing table reads as empty. Every failure is a
 * {@link dev.sluice.core.problem.Refusal}, and comes within a minute or so. Not thread-safe.
 *
 * <p>Only a sink's courier writes, in the order of the mirror's changes. But an earlier courier may
 * wake from a pause, or its last request may be held up on the way. Such a write must not undo a
 * later one: either the store keeps the higher stamp, or {@link #takeOver} shuts the old writer
 * out.
 */
public interface RowStore extends AutoCloseable {
  /** Takes some keys, which may be none, and returns whether it wants more. */
  interface KeyVisitor {
    boolean visit(List<RowKey> keys);
  }

  /** Those of these rows that exist. */
  Map<RowKey, Cells> read(String table, Collection<RowKey> keys);

  /** Visits, in any order, the key of each row that is Sluice's to write or delete. */
  void scanKeys(String table, KeyVisitor visitor);

  /**
   * A value that changes whenever the store may have lost rows or gone back in time. Sluice then
   * fills it again from the mirror.
   */
  default String generation() {
    return "";
  }

  /**
   * Makes this connection the sink's writer. It comes before any write.
   *
   * @param confirm throws if a later courier may have begun
   * @return the {@link #generation} that the writes will go to
   */
  default String takeOver(Runnable confirm) {
    return generation();
  }

  /**
   * Replaces each row whole, or deletes it if it has no cells.
   *
   * @param stamp never falls from one write to the next, and is about the time in milliseconds
   * @return the rows that the store refused, of which it then holds no copy
   */
  Map<RowKey, Rejection> write(String table, Map<RowKey, Cells> rows, long stamp);

  @Override
  void close();

  /** Whether a scan would visit any key. */
  default boolean hasRows(String table) {
    List<RowKey> found = new ArrayList<>();
    scanKeys(table, keys -> !found.addAll(keys));
    return !found.isEmpty();
  }
}
