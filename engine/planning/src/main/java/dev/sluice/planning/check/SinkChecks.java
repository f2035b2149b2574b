package dev.sluice.planning.check;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Store;
import dev.sluice.store.Layout;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.Stores;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What keeps an entry from writing its sink. One that has a mirror starts while its store is down.
 */
record SinkChecks(Store store) {
  /** Takes the entry's plan, if it can be made yet. */
  List<Problem> check(TableEntry entry, @Nullable Plan plan) {
    Sink sink = entry.sink();
    if (sink == null) {
      return List.of();
    }
    List<Problem> problems;
    try {
      Stores.of(sink).require(sink);
      problems =
          Stores.holding(sink)
              .filter(type -> isNew(entry, sink, type))
              .flatMap(type -> type.foreignRows(sink, plan == null ? null : Layout.of(plan)))
              .filter(rows -> !entry.adopt())
              .stream()
              .toList();
    } catch (Refusal e) {
      problems = e.problems();
    }
    return problems.stream()
        .map(problem -> entry.problem("to", problem.cause(), problem.remedy()))
        .toList();
  }

  private boolean isNew(TableEntry entry, Sink sink, RowStoreType type) {
    return new Catalog(store.session()).table(entry.to()).isEmpty()
        || store
            .targetStates()
            .plan(entry.name())
            .map(Plan::sink)
            .filter(last -> !type.address(last).equals(type.address(sink)))
            .isPresent();
  }
}
