package dev.sluice.store;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one clean row. With neither image, every row is gone.
 *
 * @param before absent for a new row
 * @param after absent for a row that is gone
 */
@SuppressWarnings("ArrayRecordComponent") // Deltas are never compared.
public record Delta(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
  public static final Delta TRUNCATE = new Delta(null, null);

  /** What happened. */
  public enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  public Kind kind() {
    if (before == null) {
      return after == null ? Kind.TRUNCATE : Kind.INSERT;
    }
    return after == null ? Kind.DELETE : Kind.UPDATE;
  }

  /** The row as it is now, or as it last was. */
  public @Nullable Object[] row() {
    return after != null ? after : before != null ? before : new Object[0];
  }

  /** Whether an update changed the column at this position. */
  public boolean changed(int position) {
    return before != null
        && after != null
        && !Objects.deepEquals(before[position], after[position]);
  }
}
