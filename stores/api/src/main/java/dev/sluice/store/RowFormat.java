package dev.sluice.store;

import dev.sluice.core.value.Key;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a store spells the rows of one layout. */
public interface RowFormat {
  /** No two keys of the mirror have the same row key. */
  RowKey rowKey(@Nullable Object[] row);

  /** The key of the only row that could have this row key, unless none could. */
  Optional<Key> key(RowKey rowKey);

  /** Never empty, and equal to what {@link RowStore#read} gives once they are written. */
  Cells cells(@Nullable Object[] row);
}
