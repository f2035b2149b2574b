package dev.sluice.planning.admission;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Admissions;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.TargetRows;
import dev.sluice.planning.ownership.Ownership;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives each entry that last ran under format 1 its first {@link Admission}. It drops nothing. */
public record Upgrade(Pipeline pipeline, Store store) {
  /** The entries that have a plan and no admission. */
  public List<TableEntry> due() {
    Admissions admissions = store.admissions().orElseThrow();
    Set<String> done = admissions.all().stream().map(Admissions.Row::target).collect(toSet());
    return pipeline.tables().stream()
        .filter(
            entry ->
                !done.contains(entry.name()) && store.targetStates().planJson(entry.name()) != null)
        .toList();
  }

  /**
   * Upgrades one.
   *
   * @param earlier the plans that Kafka still holds, which tell Sluice's old columns from the
   *     user's
   */
  public void run(TableEntry entry, Collection<Plan> earlier) {
    Plan plan = store.targetStates().plan(entry.name()).orElseThrow();
    List<Plan> own = earlier.stream().filter(each -> each.name().equals(plan.name())).toList();
    List<Plan> shards =
        entry.origin() instanceof Origin.Shards
            ? store.targetStates().shardPlans(entry, Integer.MAX_VALUE)
            : List.of();
    boolean topic = entry.readsTopic();
    Predicate<Column> wasWritten =
        column ->
            topic
                ? column.nullable()
                    && column.fill() == Column.Fill.NONE
                    && Ownership.isCreated(new Catalog(store.session()), entry.to())
                : own.stream().anyMatch(each -> each.output(column.name()).isPresent());
    List<String> leftovers =
        Column.names(
            plan.target().columns().stream()
                .filter(column -> plan.output(column.name()).isEmpty())
                .filter(wasWritten)
                .filter(
                    column ->
                        shards.stream().allMatch(shard -> shard.output(column.name()).isEmpty()))
                .toList());
    if (topic
        && new Catalog(store.session()).table(entry.to()).equals(Optional.of(plan.target()))) {
      new TargetRows(store, pipeline.name(), plan).emptyBlanks();
    }
    store
        .admissions()
        .orElseThrow()
        .save(entry.name(), Gatekeeper.impliedBy(plan).withLeftovers(leftovers));
  }
}
