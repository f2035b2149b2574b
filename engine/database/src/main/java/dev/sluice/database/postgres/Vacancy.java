package dev.sluice.database.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.Session;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds out cheaply that a target has none of some rows yet, as in a first copy or a backlog of
 * inserts. A plain INSERT costs the server half of what an upsert does.
 */
record Vacancy(Session session, Plan plan) {
  /** Fewer rows are not worth a query. */
  private static final int FEWEST_ROWS = 500;

  /** Keys that are further apart start a new run. */
  private static final int WIDEST_GAP = 64;

  /** Each run costs a look-up, so it must stand for this many rows. */
  private static final int ROWS_A_RUN = 20;

  /** True only for keys of one integer that lie close together, with no row between them. */
  boolean holdsFor(List<Outcome.Kept> rows) {
    if (rows.size() < FEWEST_ROWS
        || plan.targetKey().size() > 1
        || !rows.stream().allMatch(row -> row.row()[0] instanceof Long)) {
      return false;
    }
    long[] keys =
        rows.stream().mapToLong(row -> (Long) requireNonNull(row.row()[0])).sorted().toArray();
    List<String> runs = new ArrayList<>();
    for (int first = 0, next = 1; next <= keys.length; next++) {
      if (next == keys.length
          || LongMath.saturatedSubtract(keys[next], keys[next - 1]) > WIDEST_GAP) {
        runs.add("(" + keys[first] + "," + keys[next - 1] + ")");
        first = next;
      }
    }
    return runs.size() <= keys.length / ROWS_A_RUN
        && session
            .query(
                "SELECT 1 FROM (VALUES %s) run (low, high) WHERE run.high >= (SELECT t.%2$s FROM %3$s t WHERE t.%2$s >= run.low ORDER BY 1 LIMIT 1) LIMIT 1"
                    .formatted(
                        String.join(",", runs),
                        Quoting.name(plan.outputs().get(0).name()),
                        Quoting.name(plan.target().name())))
            .isEmpty();
  }
}
