package dev.sluice.planning.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Roster;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Store;
import dev.sluice.planning.ownership.Ownership;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells which tables of a pattern came after its first run. A pattern that hides columns holds
 * those back, since one may be a copy of what it hides.
 *
 * @param sources the source's tables
 * @param targets the target server's tables
 * @param columns reads the names of some source tables' columns
 */
record Newcomers(
    Pipeline pipeline,
    List<TableName> sources,
    List<TableName> targets,
    Store store,
    Function<Set<TableName>, ListMultimap<TableName, String>> columns) {

  /** Those of a pattern's tables that wait to be admitted. */
  Set<TableName> heldBack(TableEntry pattern, List<TableName> tables) {
    Set<TableName> strangers =
        strangers(tables, stored(pattern).orElseGet(() -> firstRoster(pattern)));
    strangers.removeIf(
        table ->
            Glob.anyMatches(pattern.admit(), table.table())
                || pattern.admit().contains(table.toString()));
    return strangers.isEmpty() || !hides(pattern) ? Set.of() : strangers;
  }

  void enrol() {
    for (TableEntry pattern : Iterables.filter(pipeline.written(), TableEntry::isPattern)) {
      Optional<Roster> stored = stored(pattern);
      Roster roster = stored.orElseGet(() -> firstRoster(pattern));
      Set<TableName> strangers = strangers(Patterns.tablesOf(pattern, sources), roster);
      if (!strangers.isEmpty() && !hides(pattern)) {
        roster =
            new Roster(
                roster.first(),
                Stream.concat(roster.joined().stream(), strangers.stream()).toList());
      }
      if (!stored.equals(Optional.of(roster))) {
        store
            .rosters()
            .orElseThrow()
            .save(pipeline.name(), pattern.name(), StoredJson.write(roster));
      }
    }
  }

  private static Set<TableName> strangers(List<TableName> tables, Roster roster) {
    Set<TableName> strangers = new LinkedHashSet<>(tables);
    Iterables.concat(roster.first(), roster.joined()).forEach(strangers::remove);
    return strangers;
  }

  private Optional<Roster> stored(TableEntry pattern) {
    return store.rosters().flatMap(rosters -> rosters.of(pipeline.name(), pattern.name()));
  }

  /** If the sluice database is lost, the targets that Sluice created still show what was taken. */
  private Roster firstRoster(TableEntry pattern) {
    List<TableName> all = ((Origin.Each) pattern.origin()).pattern().among(sources);
    TablePattern to = new TablePattern(pattern.to());
    Map<String, TableName> present =
        store.session().server().foldsNames()
            ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER)
            : new HashMap<>();
    targets.forEach(table -> present.put(table.toString(), table));
    List<TableName> copied =
        all.stream().filter(table -> present.containsKey(to.filledWith(table).toString())).toList();
    Catalog catalog = new Catalog(store.session());
    boolean lost =
        copied.stream()
            .map(table -> requireNonNull(present.get(to.filledWith(table).toString())))
            .anyMatch(
                target ->
                    (!store.hasSchema() || store.targetStates().owner(target.toString()) == null)
                        && Ownership.isCreated(catalog, target));
    return new Roster(lost ? copied : all, List.of());
  }

  private boolean hides(TableEntry pattern) {
    RuleSet rules = pattern.rules();
    return rules.concealsAny()
        || (!rules.set().isEmpty()
            && columns.apply(Set.copyOf(Patterns.tablesOf(pattern, sources))).values().stream()
                .anyMatch(rules::sets));
  }
}
