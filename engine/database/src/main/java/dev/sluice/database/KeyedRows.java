package dev.sluice.database;

import dev.sluice.core.value.Key;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table's rows, by key. Each row starts with its key. */
public interface KeyedRows {
  /** The most rows in a chunk, until another limit is set. */
  int CHUNK_ROWS = 10_000;

  /**
   * Rows in key order.
   *
   * @param rows the rows
   * @param continueAfter the last row's key, unless the range has no more
   */
  record Chunk(List<@Nullable Object[]> rows, @Nullable Key continueAfter) {}

  /** Keeps chunks at or under this many rows. */
  void limitChunks(int rows);

  /** The next rows of a range of keys, either end of which may be open. */
  Chunk chunk(@Nullable Key after, @Nullable Key upTo);

  /** Visits the rows that the database finds for these keys, whose own keys may differ in case. */
  void lookUp(List<Key> keys, Consumer<@Nullable Object[]> visitor);
}
