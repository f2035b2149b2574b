package dev.sluice.core.lane;

import dev.sluice.core.schema.ColumnType;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Hashes text so that two values which a collation takes for equal have the same hash. */
public interface TextHashes {
  TextHashes NONE = (column, collation) -> Optional.empty();

  /** For the values of a source column. Empty where Sluice cannot tell which of them are equal. */
  Optional<ToIntFunction<Object>> of(ColumnType column, String collation);
}
