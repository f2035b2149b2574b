package dev.sluice.planning.shaping;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.TargetColumns;
import dev.sluice.database.store.Store;
import dev.sluice.planning.draft.Draft;
import dev.sluice.planning.ownership.Ownership;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry's table on the target server: finds the DDL that it needs. It writes nothing. */
public record TargetTable(
    Store store, TableEntry entry, @Nullable TableSchema present, @Nullable Plan previous) {
  /**
   * The change that makes it fit a draft.
   *
   * @param comment that of the table, if it has to be created
   */
  public TargetChange fit(Draft draft, SeenDdl ddl, Set<Concession> concessions, String comment) {
    Session session = store.session();
    TableName name = entry.to();
    checkNames(draft);
    if (!session.server().mayWrite(name, draft.storedKey().get(0).name(), present == null)) {
      throw new Refusal(
          entry.problem(
              "to",
              "The target account may not write " + name + ".",
              session.server().grantRemedy(name.database())));
    }
    Catalog catalog = new Catalog(session);
    if (present == null) {
      return NewTarget.create(draft, name, comment, session);
    }
    boolean created = Ownership.isCreated(catalog, name);
    // Only such a table can be filled again from its source, with nobody else to be told.
    boolean plain = entry.origin() instanceof Origin.Table && entry.sink() == null;
    Latitude latitude =
        new Latitude(
            created
                && !Stores.holdsRows(entry.sink())
                && !concessions.contains(Concession.KEEP_COLUMNS),
            plain,
            created && plain && concessions.contains(Concession.NARROW),
            created && plain,
            writtenByOtherShards(draft, present));
    TargetRenames renames =
        TargetRenames.of(
            entry,
            draft,
            present,
            previous,
            ddl,
            latitude.sharedNames(),
            entry.sink() != null || concessions.contains(Concession.KEEP_COLUMNS));
    return new ExistingTarget(session, entry, draft, present, previous, renames, latitude).alter();
  }

  private void checkNames(Draft draft) {
    TargetColumns names = store.session().dialect().columns();
    List<Problem> problems = new ArrayList<>();
    names
        .whyUnfit(entry.to())
        .ifPresent(
            cause ->
                problems.add(
                    entry.problem(
                        "to", cause, "Give the table an entry with another name under to.")));
    for (Draft.Product product : draft.products()) {
      names
          .whyUnfit(product.column().name())
          .ifPresent(
              cause ->
                  problems.add(
                      entry.problem(
                          "rename." + product.source(),
                          cause,
                          "Give "
                              + product.source()
                              + " of "
                              + entry.source()
                              + " another name under rename, or omit it.")));
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }

  /** The other shards' plans are read only if this one leaves some column unwritten. */
  private Set<String> writtenByOtherShards(Draft draft, TableSchema target) {
    if (!(entry.origin() instanceof Origin.Shards shards)
        || previous == null
        || target.columns().stream().allMatch(column -> draft.product(column.name()).isPresent())) {
      return Set.of();
    }
    return store.targetStates().shardPlans(entry, Integer.MAX_VALUE).stream()
        .filter(
            plan ->
                !plan.name().equals(entry.name()) && shards.found().contains(plan.source().name()))
        .flatMap(plan -> plan.outputs().stream())
        .filter(output -> output.origin() != Output.Origin.BLANK)
        .map(output -> Admission.fold(output.name()))
        .collect(toSet());
  }
}
