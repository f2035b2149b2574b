package dev.sluice.core.lane;

import dev.sluice.core.value.Key;
import org.jspecify.annotations.Nullable;

/** What the rules make of one change. Only {@link Kept} leaves a live row in the target. */
public sealed interface Outcome {
  Key key();

  /** The key is to have no row, not even a marked one. Nothing counts it. */
  static Outcome none(Key key) {
    return new Dropped(key, "");
  }

  /** The row, in the plan's output columns. */
  @SuppressWarnings("ArrayRecordComponent") // Hot path; outcomes are never compared.
  record Kept(Key key, @Nullable Object[] row) implements Outcome {}

  /** The first {@code keep} rule that was not TRUE, or nothing. */
  record Dropped(Key key, String rule) implements Outcome {}

  /** The source has no such row. A target that marks deletes keeps its copy. */
  record Deleted(Key key) implements Outcome {}

  /** A kept row of a table without a key is gone. */
  @SuppressWarnings("ArrayRecordComponent") // Outcomes are never compared.
  record Retracted(Key key, @Nullable Object[] row) implements Outcome {}

  /** All rows of a table without a key are gone, or those of the bucket that the key holds. */
  record Cleared(Key key) implements Outcome {}

  /**
   * A row that a rule failed on or that the target cannot take.
   *
   * @param key the row's key
   * @param column the column or rule at fault, or nothing
   * @param reason why, without the row's values
   * @param clash whether another row is the cause, so that it may clear by itself
   */
  record Rejected(Key key, String column, String reason, boolean clash) implements Outcome {
    /** For people: the reason, after the column if one is at fault. */
    public String show() {
      return column.isEmpty() ? reason : column + ": " + reason;
    }
  }
}
