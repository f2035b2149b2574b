package dev.sluice.core.lane;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.RowLimit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The state of one source row.
 *
 * @param kind what is known of the row
 * @param values the plan's carried columns for an upsert or a retraction, and otherwise only the
 *     key's
 */
@SuppressWarnings("ArrayRecordComponent") // Hot path; changes are never compared.
public record Change(Kind kind, @Nullable Object[] values) {
  public static final Change CLEAR = new Change(Kind.CLEAR, new Object[0]);

  /** What is known of a row. A record spells each by its code. */
  public enum Kind {
    UPSERT("u"),
    DELETE("d"),
    OVERSIZED("x"),
    /**
     * The key has no row, and no mark is to stay: its row has another key now, or never belonged.
     */
    VOID("v"),
    /** A row of a table without a key is gone. */
    RETRACT("r"),
    /** All rows of a table without a key are gone. */
    CLEAR("c"),
    /** Those in one bucket are gone. The value is the bucket's number. */
    CLEAR_BUCKET("b");

    final String code;

    Kind(String code) {
      this.code = code;
    }

    static Kind of(String code) {
      return switch (code) {
        case "u" -> UPSERT;
        case "d" -> DELETE;
        case "x" -> OVERSIZED;
        case "r" -> RETRACT;
        case "c" -> CLEAR;
        case "b" -> CLEAR_BUCKET;
        case "v" -> VOID;
        default -> throw new IllegalArgumentException("Unknown kind of change: " + code);
      };
    }
  }

  /** A row that exists, unless it is too large to carry. */
  public static Change present(@Nullable Object[] row, int keySize) {
    return RowLimit.exceededBy(row)
        ? new Change(Kind.OVERSIZED, Arrays.copyOf(row, keySize))
        : new Change(Kind.UPSERT, row);
  }

  /** A row that was too large to be sent has nothing to take back. */
  public static Change retracted(@Nullable Object[] row) {
    return RowLimit.exceededBy(row) ? absent(Key.of(row, 0)) : new Change(Kind.RETRACT, row);
  }

  public static Change absent(Key key) {
    return new Change(Kind.DELETE, key.values());
  }

  /** The absence of a row that was not deleted, and so is not to be marked. */
  public static Change voided(Key key, Plan plan) {
    return new Change(plan.marksDeletes() ? Kind.VOID : Kind.DELETE, key.values());
  }

  public static Change clearBucket(int bucket) {
    return new Change(Kind.CLEAR_BUCKET, new Object[] {(long) bucket});
  }
}
