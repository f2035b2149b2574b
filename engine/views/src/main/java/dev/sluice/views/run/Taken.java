package dev.sluice.views.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.database.Session;
import dev.sluice.views.dialect.ViewDialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The oldest rows of a queue.
 *
 * @param condition finds just these rows, however many are committed meanwhile
 * @param full whether more may be waiting
 * @param retracts whether any is a row as it was before a change
 */
record Taken(String condition, boolean full, boolean retracts) {
  /** Of a queue that only the view's own writer fills. */
  static final Taken ALL = new Taken("_tag > " + Build.PARKED, false, false);

  static Taken from(Session session, String queue, int most) {
    List<List<@Nullable String>> tags =
        session.query(
            "SELECT _tag, MAX(_n), COUNT(*), MIN(_sign) FROM (SELECT _tag, _n, _sign FROM %s WHERE _tag > %d ORDER BY _tag, _n LIMIT %d) oldest GROUP BY _tag ORDER BY _tag"
                .formatted(queue, Build.PARKED, most));
    if (tags.isEmpty()) {
      return new Taken("FALSE", false, false);
    }
    List<@Nullable String> last = Iterables.getLast(tags);
    String condition = "_tag = " + last.get(0) + " AND _n <= " + last.get(1);
    if (tags.size() > 1) {
      condition =
          tags.subList(0, tags.size() - 1).stream()
              .map(tag -> tag.get(0))
              .collect(joining(",", "_tag IN (", ") OR " + condition));
    }
    return new Taken(
        "(" + condition + ")",
        tags.stream().mapToInt(tag -> Integer.parseInt(requireNonNull(tag.get(2)))).sum() == most,
        tags.stream().anyMatch(tag -> "-1".equals(tag.get(3))));
  }

  /** Removes each row that came back within its transaction with the same digest. */
  void cancel(Session session, String queue) {
    ViewDialect dialect = ViewDialect.of(session);
    String twins =
        " FROM (SELECT tag, CASE WHEN later = 1 THEN newer ELSE older END AS n FROM (SELECT _tag AS tag, MIN(_n) AS older, MAX(_n) AS newer FROM %s WHERE %s AND _digest IS NOT NULL GROUP BY _tag, _digest HAVING COUNT(*) = 2 AND SUM(_sign) = 0) pairs CROSS JOIN (SELECT 0 AS later UNION ALL SELECT 1) two) twins";
    session.execute(
        dialect.delete(
            queue,
            twins.formatted(queue, condition)
                + dialect.join(
                    false,
                    queue + " s" + dialect.hint("PRIMARY"),
                    "s",
                    "s._tag = twins.tag AND s._n = twins.n")));
  }
}
