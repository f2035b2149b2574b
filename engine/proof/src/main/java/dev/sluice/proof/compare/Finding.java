package dev.sluice.proof.compare;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import java.util.List;

/**
 * A difference, without the rows' values.
 *
 * @param kind how the key differs
 * @param key the key, for people
 * @param columns the columns that differ, or the one at fault in a refused row
 * @param reason why a refused row is refused, or nothing
 */
public record Finding(Difference.Kind kind, String key, List<String> columns, String reason) {
  public static Finding of(Difference difference, Plan plan) {
    String key = difference.key().show(plan.keyColumns());
    return difference.kind() == Difference.Kind.REFUSED
            && difference.expected() instanceof Outcome.Rejected reject
        ? new Finding(
            difference.kind(),
            key,
            reject.column().isEmpty() ? List.of() : List.of(reject.column()),
            reject.reason())
        : new Finding(difference.kind(), key, difference.columns(plan), "");
  }
}
