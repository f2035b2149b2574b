package dev.sluice.planning.source;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.store.TargetStates;
import dev.sluice.file.RuleYaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives each table of a pattern an entry, and the pattern's rules to a table's own entries. */
final class Patterns {
  /** The copies and logs of gh-ost and pt-online-schema-change. */
  private static final Pattern SCRATCH = Pattern.compile("(?s)_.+_(gho|ghc|ghk|del|new|old)");

  private record Route(TableName from, TableName to) {}

  private final Pipeline pipeline;
  private final Newcomers newcomers;
  private final UnaryOperator<TableName> spelling;
  private final Store store;
  private final Set<String> tableNames;
  private final List<String> notes = new ArrayList<>();

  /** For each pattern, the tables whose own entries take its place. */
  private final SetMultimap<String, TableName> replaced = HashMultimap.create();

  /** Takes the way in which the target server spells a name. */
  Patterns(Pipeline pipeline, Newcomers newcomers, UnaryOperator<TableName> spelling, Store store) {
    this.pipeline = pipeline;
    this.newcomers = newcomers;
    this.spelling = spelling;
    this.store = store;
    this.tableNames =
        newcomers.sources().stream().map(table -> Admission.fold(table.table())).collect(toSet());
  }

  /** Those of these tables that a pattern entry stands for. */
  static List<TableName> tablesOf(TableEntry pattern, List<TableName> tables) {
    Origin.Each each = (Origin.Each) pattern.origin();
    return each.pattern().among(tables).stream()
        .filter(
            table ->
                !each.excepts(table)
                    && !table.database().equals(StoreSchema.DATABASE)
                    && !SCRATCH.matcher(table.table()).matches())
        .toList();
  }

  /** Takes the file's other entries, deployed and not, and returns all that are to run. */
  List<TableEntry> expand(List<TableEntry> deployed, List<TableEntry> undeployed) {
    undeployed.forEach(this::adopt);
    List<TableEntry> entries = new ArrayList<>();
    deployed.forEach(entry -> entries.add(adopt(entry)));
    Map<Route, List<TableEntry>> routes = new LinkedHashMap<>();
    for (TableEntry pattern : pipeline.written()) {
      if (pattern.isPattern()) {
        List<TableName> tables =
            tablesOf(pattern, newcomers.sources()).stream()
                .filter(table -> !replaced.containsEntry(pattern.name(), table))
                .toList();
        Set<TableName> heldBack = newcomers.heldBack(pattern, tables);
        for (TableName table : tables) {
          routes
              .computeIfAbsent(new Route(table, targetOf(pattern, table)), any -> new ArrayList<>())
              .add(pattern);
          if (heldBack.contains(table)) {
            holdBack(pattern, table);
          }
        }
      }
    }
    routes
        .entrySet()
        .removeIf(
            route ->
                route.getValue().stream()
                    .anyMatch(
                        pattern -> replaced.containsEntry(pattern.name(), route.getKey().from)));
    Set<TableName> taken =
        Stream.concat(deployed.stream(), undeployed.stream()).map(TableEntry::to).collect(toSet());
    ListMultimap<TableName, Route> rivals = Multimaps.index(routes.keySet(), Route::to);
    routes.forEach(
        (route, patterns) -> {
          if (taken.contains(route.to) || !route.equals(incumbent(rivals.get(route.to)))) {
            leaveOut(route.from, route.to);
          } else {
            entries.add(Lineage.ofPatterns(route.from, route.to, patterns, tableNames));
          }
        });
    return entries;
  }

  /**
   * Leaves one entry for each table that is a {@code dropped-to} and also another target. Where the
   * file itself names all of them, they stay, and are refused.
   */
  List<TableEntry> withoutRivals(List<TableEntry> entries) {
    List<TableEntry> losers = new ArrayList<>();
    for (Collection<TableEntry> rivals :
        Multimaps.index(entries, TableEntry::name).asMap().values()) {
      if (rivals.size() > 1 && rivals.stream().anyMatch(entry -> entry.descent().own() == null)) {
        TableEntry winner =
            Collections.max(
                rivals,
                Comparator.comparing(
                        (TableEntry entry) -> entry.descent().own() != null && !isDropped(entry))
                    .thenComparing(this::hasItsTarget)
                    .thenComparing(Patterns::isDropped));
        rivals.stream().filter(entry -> !entry.equals(winner)).forEach(losers::add);
      }
    }
    for (TableEntry loser : losers) {
      if (isDropped(loser)) {
        notes.add(
            "The dropped rows of %s are not kept, since %s is another table's target. Give it an entry with another dropped-to."
                .formatted(loser.from(), loser.to()));
      } else {
        leaveOut(loser.from(), loser.to());
      }
    }
    return entries.stream()
        .filter(
            entry ->
                losers.stream()
                    .noneMatch(
                        loser ->
                            loser.equals(entry)
                                || (loser.from().equals(entry.from())
                                    && loser.name().equals(entry.descent().droppedFrom()))))
        .toList();
  }

  /** Why some tables do not run, and which targets are left behind. */
  List<String> notes(List<TableEntry> running, List<TableName> targets) {
    List<TablePattern> own =
        pipeline.written().stream()
            .filter(TableEntry::isPattern)
            .flatMap(pattern -> Stream.of(pattern.to(), pattern.droppedTo()))
            .filter(Objects::nonNull)
            .map(TablePattern::new)
            .toList();
    Set<TableName> left =
        own.stream().flatMap(pattern -> pattern.among(targets).stream()).collect(toSet());
    Stream.concat(running.stream(), pipeline.undeployed().stream())
        .forEach(entry -> left.remove(entry.to()));
    if (!left.isEmpty() && store.hasSchema()) {
      for (TargetStates.Row row : store.targetStates().all()) {
        if (row.pipeline().equals(pipeline.name())
            && TableName.parse(row.target()).filter(left::contains).isPresent()) {
          notes.add(
              row.target()
                  + " is no longer followed, and still has its rows. Drop it if you do not need them.");
        }
      }
    }
    return List.copyOf(notes);
  }

  /**
   * An entry takes the rules of the patterns that would write its target, or else of all that match
   * its source, deployed or not. Unless it writes a sink, it takes their place for that table.
   */
  private TableEntry adopt(TableEntry entry) {
    List<TableEntry> matching =
        Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
            .filter(
                pattern ->
                    pattern.isPattern()
                        && !entry.readsTopic()
                        && !entry.isView()
                        && !tablesOf(pattern, List.of(entry.from())).isEmpty())
            .toList();
    List<TableEntry> alike =
        matching.stream()
            .filter(pattern -> targetOf(pattern, entry.from()).equalsIgnoreCase(entry.to()))
            .toList();
    List<TableEntry> patterns = alike.isEmpty() ? matching : alike;
    if (entry.sink() == null) {
      patterns.forEach(pattern -> replaced.put(pattern.name(), entry.from()));
    }
    return Lineage.inheriting(entry, patterns, tableNames);
  }

  private static boolean isDropped(TableEntry entry) {
    return entry.descent().droppedFrom() != null;
  }

  private boolean hasItsTarget(TableEntry entry) {
    return store.hasSchema()
        && store
            .targetStates()
            .plan(entry.name())
            .filter(plan -> plan.source().name().equals(entry.from()))
            .isPresent();
  }

  private void leaveOut(TableName from, TableName to) {
    notes.add(
        "%s is not followed, since %s is another table's target. Give it an entry of its own, or list it under except."
            .formatted(from, to));
  }

  private void holdBack(TableEntry pattern, TableName table) {
    replaced.put(pattern.name(), table);
    notes.add(
        "The table %s is held back, since it is new, and %s hides columns. To let it in, give that entry this line and run sluice apply: %s"
            .formatted(
                table,
                pattern.source(),
                RuleYaml.line(
                    "admit",
                    Stream.concat(pattern.admit().stream(), Stream.of(table.table())).toList())));
  }

  private TableName targetOf(TableEntry pattern, TableName table) {
    return spelling.apply(new TablePattern(pattern.to()).filledWith(table));
  }

  /** Of the tables that would share a target: the one that has it, or else the first. */
  private Route incumbent(List<Route> rivals) {
    Route first = rivals.get(0);
    return rivals.size() == 1 || !store.hasSchema()
        ? first
        : store
            .targetStates()
            .plan(first.to.toString())
            .map(plan -> new Route(plan.source().name(), first.to))
            .filter(rivals::contains)
            .orElse(first);
  }
}
