package dev.sluice.proof.compare;

import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a target whose keys the source lacks, where the two sort their keys differently
 * and so share no ranges. It goes through the target in the target's own order.
 */
final class Leftovers {
  private final KeyedRows sourceKeys;
  private final KeyedRows target;
  private final int keySize;
  private @Nullable Key after;

  Leftovers(KeyedRows sourceKeys, KeyedRows target, int keySize) {
    this.sourceKeys = sourceKeys;
    this.target = target;
    this.keySize = keySize;
  }

  /** Whether it has begun on the target, and has yet to reach its end. */
  boolean isUnderWay() {
    return after != null;
  }

  /** Those among the next rows. After the last rows it starts again. */
  Map<Key, @Nullable Object[]> next(Pace pace) throws InterruptedException {
    long start = System.nanoTime();
    target.limitChunks(Math.min(pace.rowsAtOnce(), KeyedRows.CHUNK_ROWS));
    KeyedRows.Chunk chunk = target.chunk(after, null);
    Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>();
    chunk.rows().forEach(row -> rows.put(Key.of(row, keySize), row));
    long asked = System.nanoTime();
    // The source also finds 'K1' for 'k1', which leaves 'k1' here.
    sourceKeys.lookUp(List.copyOf(rows.keySet()), key -> rows.remove(new Key(key)));
    long end = System.nanoTime();
    after = chunk.continueAfter();
    pace.rest(chunk.rows().size(), end - asked, end - start);
    return rows;
  }
}
