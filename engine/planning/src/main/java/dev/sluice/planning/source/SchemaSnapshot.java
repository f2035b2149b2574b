package dev.sluice.planning.source;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Servers;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The tables of some plans as they are now, read with a few queries however many they are. */
public final class SchemaSnapshot {
  private final Map<TableName, TableSchema> sources;
  private final Map<TableName, TableSchema> targets;

  public SchemaSnapshot(List<Plan> plans, Servers servers) {
    Set<TableName> read = new HashSet<>();
    for (Plan plan : plans) {
      read.add(plan.source().name());
      plan.parents().forEach(parent -> read.add(nameOf(parent)));
    }
    sources = new Catalog(servers.source()).describe(read);
    targets =
        new Catalog(servers.store().session())
            .describe(plans.stream().map(plan -> plan.target().name()).collect(toSet()));
  }

  /** Whether an entry's tables are still as its plan has them. */
  public boolean fits(TableEntry entry, Plan plan) {
    return (entry.readsTopic() || plan.source().equals(sources.get(plan.source().name())))
        && (plan.passesOn() || plan.target().equals(targets.get(plan.target().name())))
        && plan.parents().stream()
            .allMatch(parent -> Objects.equals(parent.schema(), sources.get(nameOf(parent))));
  }

  /** A foreign key may spell its parent in another letter case than the catalog does. */
  private static TableName nameOf(Parent parent) {
    TableSchema schema = parent.schema();
    return schema == null ? parent.table() : schema.name();
  }
}
