package dev.sluice.proof.compare;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.JsonDocuments;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A key whose row in the target is not what the rules give.
 *
 * @param kind how it differs
 * @param key the key
 * @param expected what the rules make of the source's row
 * @param actual the target's row, in the plan's output columns
 */
@SuppressWarnings("ArrayRecordComponent") // Differences are never compared.
public record Difference(
    Kind kind, Key key, Outcome expected, @Nullable Object @Nullable [] actual) {
  /** How a key differs. */
  public enum Kind {
    MISSING,
    EXTRA,
    DIFFERENT,
    /** Rightly absent, because a rule fails on the row or the target cannot take it. */
    REFUSED,
    /**
     * The source server and Sluice give one of its rules different results. No repair mends that.
     */
    DISPUTED
  }

  /** Takes the plan's stored columns, and the position of {@code _deleted_at} among them or -1. */
  public static @Nullable Difference between(
      Outcome expected, @Nullable Object @Nullable [] actual, List<Column> columns, int marks) {
    Kind kind;
    if (expected instanceof Outcome.Kept kept) {
      kind =
          actual == null
              ? Kind.MISSING
              : firstUnequal(kept.row(), actual, columns, 0) < 0 ? null : Kind.DIFFERENT;
    } else if (expected instanceof Outcome.Deleted
        && actual != null
        && marks >= 0
        && actual[marks] != null) {
      kind = null;
    } else {
      kind =
          actual != null ? Kind.EXTRA : expected instanceof Outcome.Rejected ? Kind.REFUSED : null;
    }
    return kind == null ? null : new Difference(kind, expected.key(), expected, actual);
  }

  /** The names of the columns that differ, when both sides have the row. */
  public List<String> columns(Plan plan) {
    List<String> names = new ArrayList<>();
    List<Column> columns = plan.storedColumns();
    if (expected instanceof Outcome.Kept kept && actual != null) {
      for (int i = firstUnequal(kept.row(), actual, columns, 0);
          i >= 0;
          i = firstUnequal(kept.row(), actual, columns, i + 1)) {
        names.add(columns.get(i).name());
      }
    }
    return names;
  }

  /** Roughly what the two rows take in memory. */
  public long bytes() {
    return (expected instanceof Outcome.Kept kept ? Values.size(kept.row()) : 0)
        + (actual == null ? 0 : Values.size(actual));
  }

  private static int firstUnequal(
      @Nullable Object[] expected, @Nullable Object[] actual, List<Column> columns, int from) {
    for (int i = from; i < expected.length; i++) {
      if (!areEqual(expected[i], actual[i], columns.get(i).type())) {
        return i;
      }
    }
    return -1;
  }

  /** A server may drop the sign of a zero, and MySQL respells the JSON that it stores. */
  static boolean areEqual(@Nullable Object expected, @Nullable Object actual, ColumnType type) {
    if (Objects.deepEquals(expected, actual)) {
      return true;
    }
    if (expected instanceof BigDecimal left && actual instanceof BigDecimal right) {
      return left.compareTo(right) == 0;
    }
    if (expected instanceof Double left && actual instanceof Double right) {
      return left.doubleValue() == right.doubleValue();
    }
    return type.sql() == SqlType.JSON
        && expected instanceof String left
        && actual instanceof String right
        && JsonDocuments.normalForm(left).equals(JsonDocuments.normalForm(right));
  }
}
