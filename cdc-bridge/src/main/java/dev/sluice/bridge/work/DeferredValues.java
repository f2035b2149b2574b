package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.ForeignKeys;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.database.store.Deferrals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Some stored deferrals, read under the plan that is in force now.
 *
 * @param ids the rows that they were stored in
 * @param unreadable whether that plan no longer has the columns of some
 */
public record DeferredValues(List<Long> ids, Map<Lookup, Set<Key>> values, boolean unreadable) {
  /** Takes the first rows, up to a bounded number of values. */
  public static DeferredValues oldest(List<Deferrals.Row> rows, Plan plan) {
    Map<String, Lookup> lookups = new HashMap<>();
    new ForeignKeys(plan).lookups().forEach(lookup -> lookups.put(lookup.id(), lookup));
    List<Long> ids = new ArrayList<>();
    Map<Lookup, Set<Key>> values = new LinkedHashMap<>();
    boolean unreadable = false;
    int taken = 0;
    for (Deferrals.Row row : rows) {
      if (taken >= 2 * Deferral.MOST_VALUES) {
        break;
      }
      ids.add(row.id());
      taken += row.size();
      Lookup lookup = lookups.get(row.via());
      if (lookup == null) {
        unreadable = true;
      } else {
        values
            .computeIfAbsent(lookup, any -> new LinkedHashSet<>())
            .addAll(ValueJson.readKeys(row.values(), lookup.columns()));
      }
    }
    return new DeferredValues(ids, values, unreadable);
  }
}
