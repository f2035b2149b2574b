package dev.sluice.bridge;

import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import java.util.HashMap;
import java.util.List;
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
    List<Plan> plans =
        pipeline.sourceTables().stream()
            .flatMap(entry -> store.targetStates().plan(entry.name()).stream())
            .toList();
    List<Plan> hiding = plans.stream().filter(plan -> !plan.copiesEveryColumn()).toList();
    for (Plan plan : plans) {
      Plan carried =
          plan.withTables(
              asCreatedIn(source, plan.source()),
              asCreatedIn(target, plan.target()),
              plan.parents().stream().map(parent -> asCreatedIn(source, parent)).toList());
      if (!carried.equals(plan)
          && hiding.stream().noneMatch(other -> couldTakePlaceOf(other, plan))) {
        store.targetStates().savePlan(plan.name(), StoredJson.write(carried));
        newIds.put(plan.id(), carried.id());
      }
    }
    return tables.withPlanIds(newIds);
  }

  private static TableSchema asCreatedIn(Catalog catalog, TableSchema table) {
    return catalog
        .table(table.name())
        .filter(now -> now.reshaped(table.columns(), table.indexes()).equals(now))
        .orElse(table);
  }

  private static Parent asCreatedIn(Catalog catalog, Parent parent) {
    TableSchema schema = parent.schema();
    return schema == null ? parent : parent.withSchema(asCreatedIn(catalog, schema));
  }

  /** Only the time of creation would show that two such tables have swapped names. */
  private static boolean couldTakePlaceOf(Plan hiding, Plan plan) {
    return !hiding.source().name().equals(plan.source().name())
        && hiding.source().columns().equals(plan.source().columns())
        && !(hiding.rules().equals(plan.rules()) && hiding.carried().equals(plan.carried()));
  }
}
