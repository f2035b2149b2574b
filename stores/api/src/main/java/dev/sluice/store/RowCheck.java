package dev.sluice.store;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the clean rows that a store is known to refuse. Each becomes a reject. Thread-safe. */
@FunctionalInterface
public interface RowCheck {
  RowCheck NONE = row -> Optional.empty();

  Optional<Rejection> apply(@Nullable Object[] row);

  /** This check, and the other on the rows that pass it. */
  default RowCheck and(RowCheck other) {
    return row -> apply(row).or(() -> other.apply(row));
  }
}
