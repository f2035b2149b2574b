package dev.sluice.proof.compare;

import com.google.common.collect.Lists;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells rows that the target refused from rows that are missing without a reason. */
public final class Refusals {
  private Refusals() {}

  /** The differences, with each missing row that has a reject entry marked as refused. */
  public static List<Difference> mark(List<Difference> differences, Plan plan, Store store) {
    List<String> ids =
        differences.stream()
            .filter(found -> found.kind() == Difference.Kind.MISSING)
            .map(found -> Rejects.id(found.key()))
            .toList();
    if (ids.isEmpty() || !store.hasSchema()) {
      return differences;
    }
    Map<String, Rejects.Row> entries = new HashMap<>();
    for (List<String> some : Lists.partition(ids, Rejects.PAGE)) {
      store.rejects().find(plan.name(), some).forEach(entry -> entries.put(entry.id(), entry));
    }
    return differences.stream()
        .map(
            found -> {
              Rejects.Row entry =
                  found.kind() == Difference.Kind.MISSING
                      ? entries.get(Rejects.id(found.key()))
                      : null;
              return entry == null
                  ? found
                  : new Difference(
                      Difference.Kind.REFUSED,
                      found.key(),
                      new Outcome.Rejected(
                          found.key(), entry.column(), entry.reason(), entry.clash()),
                      null);
            })
        .toList();
  }
}
