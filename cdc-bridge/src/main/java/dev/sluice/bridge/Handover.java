package dev.sluice.bridge;

import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Servers;
import java.util.HashMap;
import java.util.Map;

/**
 * Carries the plans over to a server that has taken another's place. Its tables were created at
 * other times, which would otherwise count as a change, and cost a reconcile.
 */
record Handover(Pipeline pipeline, Servers servers) {
  TablesState carry(TablesState tables) {
    Store store = servers.store();
    Catalog source = new Catalog(servers.source());
    Catalog target = new Catalog(store.session());
    Map<String, String> newIds = new HashMap<>();
    for (TableEntry entry : pipeline.sourceTables()) {
      store
          .targets()
          .plan(entry.name())
          .ifPresent(
              plan -> {
                Plan carried =
                    plan.withTables(
                        asCreatedIn(source, plan.source()), asCreatedIn(target, plan.target()));
                if (!carried.equals(plan)) {
                  store.targets().savePlan(entry.name(), StoredJson.write(carried));
                  newIds.put(plan.id(), carried.id());
                }
              });
    }
    return tables.withPlanIds(newIds);
  }

  private static TableSchema asCreatedIn(Catalog catalog, TableSchema table) {
    return catalog
        .table(table.name())
        .filter(now -> now.reshaped(table.columns(), table.indexes()).equals(now))
        .orElse(table);
  }
}
