package dev.sluice.views.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Sets aside the queued rows on which a view's SELECT fails, as its rejects, and tries them again.
 */
final class Parking {
  private static final int MOST_REJECTS = 100;

  private static final Duration RETRY = Duration.ofSeconds(5);

  private final Store store;
  private final Build build;
  private final ViewDialect dialect;
  private final String target;
  private Instant due;
  private boolean retrying;

  Parking(Store store, Build build) {
    this.store = store;
    this.build = build;
    this.dialect = ViewDialect.of(store.session());
    this.target = build.row().target();
    // A sink's rejects are of its rules, and go as any table's do.
    this.due = build.program().feedsSink() ? Instant.MAX : Instant.MIN;
  }

  boolean isDue() {
    return Instant.now().isAfter(due);
  }

  /** Takes one row. The server's own text may quote a value. */
  void park(Program.Step step, Taken row, DatabaseException failure) {
    if (store.rejects().count(target) > MOST_REJECTS) {
      throw new Refusal(
          "Its SELECT fails on more than 100 rows, with error " + failure.id() + ".",
          "Mend the SELECT, and run sluice apply.");
    }
    String reason =
        "The SELECT fails on it: "
            + (dialect.server(store.session()).gaveSeveralRows(failure)
                ? "a subquery gives several rows."
                : "error " + failure.id() + ".");
    for (String shown : shown(step, row.condition())) {
      Rejects.Row reject = Rejects.Row.withoutKey(shown, shown, "", reason);
      store.rejects().remove(target, List.of(reject.id()));
      store.rejects().add(target, List.of(reject));
    }
    store
        .session()
        .execute(
            build.sql(
                "UPDATE "
                    + step.queue()
                    + " SET _tag = "
                    + Build.PARKED
                    + ", _digest = NULL WHERE "
                    + row.condition()));
    due = Instant.now().plus(RETRY);
  }

  /** At the end of a transaction that has left nothing waiting. Returns whether it queued any. */
  boolean tend() {
    if (!retrying && !isDue()) {
      return false;
    }
    List<Program.Step> steps =
        build.program().steps().stream().filter(step -> !step.whole()).toList();
    Set<String> parked =
        steps.stream()
            .flatMap(step -> shown(step, "_tag = " + Build.PARKED).stream())
            .collect(toSet());
    List<String> mended =
        store.rejects().page(target, "", false).stream()
            .filter(reject -> !parked.contains(reject.shownKey()))
            .map(Rejects.Row::id)
            .toList();
    if (!mended.isEmpty()) {
      store.rejects().remove(target, mended);
    }
    retrying = !parked.isEmpty() && isDue();
    if (retrying) {
      steps.forEach(
          step ->
              store
                  .session()
                  .execute(
                      build.sql(
                          "UPDATE "
                              + step.queue()
                              + " SET _tag = "
                              + dialect.tag()
                              + " WHERE _tag = "
                              + Build.PARKED)));
    }
    due = parked.isEmpty() ? Instant.MAX : Instant.now().plus(RETRY);
    return retrying;
  }

  private List<String> shown(Program.Step step, String condition) {
    return store
        .session()
        .query(
            build.sql("SELECT " + step.shown() + " FROM " + step.queue() + " WHERE " + condition))
        .stream()
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }
}
