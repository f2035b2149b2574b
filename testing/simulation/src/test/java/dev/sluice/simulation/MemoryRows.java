package dev.sluice.simulation;

import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads rows whose key is one integer. Each read takes them anew, and other things happen around
 * it.
 */
record MemoryRows(Supplier<NavigableMap<Long, Object[]>> table, Runnable meanwhile)
    implements KeyedRows {
  private static final int CHUNK_ROWS = 3;

  static long id(Key key) {
    return (Long) key.values()[0];
  }

  @Override
  public void limitChunks(int rows) {}

  @Override
  public Chunk chunk(Key after, Key upTo) {
    List<Object[]> rows =
        read()
            .subMap(
                after == null ? 0 : id(after),
                false,
                upTo == null ? Long.MAX_VALUE : id(upTo),
                true)
            .values()
            .stream()
            .limit(CHUNK_ROWS)
            .toList();
    return new Chunk(rows, rows.size() < CHUNK_ROWS ? null : Key.of(rows.get(CHUNK_ROWS - 1), 1));
  }

  @Override
  public void lookUp(List<Key> keys, Consumer<Object[]> visitor) {
    NavigableMap<Long, Object[]> rows = read();
    keys.stream().map(key -> rows.get(id(key))).filter(Objects::nonNull).forEach(visitor);
  }

  private NavigableMap<Long, Object[]> read() {
    meanwhile.run();
    NavigableMap<Long, Object[]> rows = table.get();
    meanwhile.run();
    return rows;
  }
}
