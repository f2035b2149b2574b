package dev.sluice.planning.source;

import dev.sluice.core.pipeline.Descent;
import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.database.Dialect;
import dev.sluice.views.syntax.Grammar;
import dev.sluice.views.syntax.Parser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves the tables that views read, and adds the private tables that they need. */
final class ViewEntries {
  private final Pipeline pipeline;
  private final Source source;
  private final List<TableEntry> tables = new ArrayList<>();
  private final List<TableEntry> views = new ArrayList<>();
  private final Map<TableName, Use> copies = new LinkedHashMap<>();

  /** What is known of the source's tables. */
  interface Source {
    TableName spell(TableName name);

    /** Present if the name is a view's. */
    Optional<String> definition(TableName name);

    /** The columns of a table's key, or its first if it has none. */
    List<String> keyOf(TableName table);
  }

  /** What the views need of one source table. */
  private record Use(TableEntry first, Set<String> words) {}

  ViewEntries(Pipeline pipeline, Source source, List<TableEntry> entries) {
    this.pipeline = pipeline;
    this.source = source;
    List<TableEntry> selects = new ArrayList<>();
    for (TableEntry entry : entries) {
      OnePer onePer = entry.onePer();
      if (entry.isView()) {
        selects.add(entry);
      } else if (entry.origin() instanceof Origin.Table
          && entry.sink() != null
          && viewNamed(entry.from(), entries).isPresent()) {
        TableName view = viewNamed(entry.from(), entries).orElseThrow();
        views.add(
            entry.withTables(
                view, new Origin.Select("", Map.of(), Map.of(view, view), Map.of()), entry.to()));
      } else if (entry.origin() instanceof Origin.Table
          && entry.descent().own() != null
          && source.definition(entry.from()).isPresent()) {
        selects.add(
            entry.withTables(
                entry.from(),
                Origin.Select.of(
                    "SELECT * FROM " + Dialect.of(pipeline.target().kind()).name(entry.from())),
                entry.to()));
      } else if (onePer != null) {
        addOnePer(entry, onePer);
      } else {
        tables.add(entry);
      }
    }
    List<TableName> targets =
        Stream.concat(entries.stream(), pipeline.undeployed().stream())
            .filter(entry -> entry.sink() == null)
            .map(TableEntry::to)
            .toList();
    // The names in a view of the source are the source's.
    selects.forEach(
        entry ->
            views.add(
                resolve(entry, entry.from().equals(Origin.Select.SOURCE) ? targets : List.of())));
    copies.forEach((table, use) -> tables.add(copy(table, use)));
  }

  List<TableEntry> tables() {
    return List.copyOf(tables);
  }

  /** Each after those that it reads. Those of a cycle come last. */
  List<TableEntry> views() {
    List<TableEntry> open = new ArrayList<>(views);
    List<TableEntry> ordered = new ArrayList<>();
    while (!open.isEmpty()) {
      TableEntry next =
          open.stream()
              .filter(
                  view ->
                      open.stream()
                          .noneMatch(
                              other ->
                                  ((Origin.Select) view.origin())
                                      .inputs()
                                      .containsValue(other.to())))
              .findFirst()
              .orElse(open.get(0));
      open.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private Optional<TableName> viewNamed(TableName name, List<TableEntry> entries) {
    return entries.stream()
        .filter(
            entry ->
                entry.sink() == null
                    && entry.to().equalsIgnoreCase(name)
                    && (entry.isView()
                        || entry.onePer() != null
                        || source.definition(entry.from()).isPresent()))
        .map(TableEntry::to)
        .findFirst();
  }

  private void addOnePer(TableEntry entry, OnePer onePer) {
    TableName all = PrivateTables.unfiltered(entry.to(), pipeline.name());
    Descent descent = entry.descent();
    tables.add(
        new TableEntry(
            entry.from(),
            entry.origin(),
            all,
            null,
            entry.rules(),
            entry.admit(),
            entry.key(),
            null,
            onePer,
            false,
            entry.api(),
            entry.stream(),
            entry.line(),
            entry.lines(),
            new Descent(descent.patterns(), descent.own(), null, true)));
    if (views.stream().noneMatch(entry::hasTargetOf)) {
      views.add(
          new TableEntry(
              Origin.Select.SOURCE,
              new Origin.Select("", Map.of(), Map.of(all, all), Map.of()),
              entry.to(),
              null,
              RuleSet.NONE,
              List.of(),
              List.of(),
              null,
              onePer,
              entry.adopt(),
              null,
              entry.stream(),
              entry.line(),
              entry.lines(),
              Descent.of(RuleSet.NONE)));
    }
  }

  /** A SELECT that cannot be read stays as it is, so that planning it says why. */
  private TableEntry resolve(TableEntry entry, List<TableName> targets) {
    String sql = ((Origin.Select) entry.origin()).sql();
    Function<TableName, Optional<TableName>> target =
        name ->
            targets.stream()
                .filter(name::equalsIgnoreCase)
                .min(Comparator.comparing(each -> !each.equals(name)))
                .or(
                    () ->
                        Optional.of(name)
                            .filter(
                                any ->
                                    targets.stream()
                                        .anyMatch(
                                            each ->
                                                TablePattern.isPattern(each)
                                                    && !new TablePattern(each)
                                                        .among(List.of(name))
                                                        .isEmpty())));
    Map<TableName, String> definitions = new HashMap<>();
    Map<TableName, TableName> inputs = new HashMap<>();
    Map<TableName, RuleSet> hiding = new HashMap<>();
    try {
      Parser.Parsed parsed =
          Parser.parse(
              sql,
              Grammar.of(pipeline.target().kind()),
              name ->
                  target.apply(name).isPresent()
                      ? Optional.empty()
                      : source
                          .definition(name)
                          .map(text -> definitions.computeIfAbsent(name, any -> text)));
      for (TableName name : parsed.tables()) {
        TableName table = source.spell(name);
        inputs.put(
            name, target.apply(name).orElseGet(() -> PrivateTables.copy(table, pipeline.name())));
        if (target.apply(name).isEmpty()) {
          hiding.put(name, hiding(table));
          copies
              .computeIfAbsent(table, any -> new Use(entry, new TreeSet<>()))
              .words
              .addAll(parsed.starred().contains(name) ? Set.of("*") : parsed.words());
        }
      }
    } catch (Refusal e) {
      inputs.clear();
    }
    return entry.withTables(
        entry.from(), new Origin.Select(sql, definitions, inputs, hiding), entry.to());
  }

  /** The entries that name a table, whether they run or not. */
  private Stream<TableEntry> entriesOf(TableName table) {
    return Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
        .filter(entry -> entry.mayRead(table));
  }

  private RuleSet hiding(TableName table) {
    return entriesOf(table)
        .map(TableEntry::rules)
        .map(
            rules ->
                new RuleSet(
                    List.of(),
                    List.of(),
                    Stream.concat(
                            rules.omit().stream(),
                            rules.mask().stream().map(RuleSet.Masked::column))
                        .toList(),
                    rules.only(),
                    List.of(),
                    List.of(),
                    null))
        .reduce(RuleSet.NONE, RuleSet::and);
  }

  /**
   * Its rules name the views' words, and not the columns that the table has now. So a hidden column
   * that is renamed to one of them is held back, as under a user's own {@code only}.
   */
  private TableEntry copy(TableName table, Use use) {
    List<String> key =
        entriesOf(table)
            .filter(entry -> entry.origin() instanceof Origin.Table)
            .map(TableEntry::key)
            .filter(names -> !names.isEmpty())
            .findFirst()
            .orElse(List.of());
    List<String> only =
        use.words.contains("*")
            ? List.of()
            : Stream.of(use.words, key, source.keyOf(table))
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    RuleSet rules =
        hiding(table)
            .and(new RuleSet(List.of(), List.of(), List.of(), only, List.of(), List.of(), null));
    List<String> admit =
        entriesOf(table)
            .flatMap(entry -> entry.admit().stream())
            .filter(
                name ->
                    entriesOf(table)
                        .filter(entry -> entry.rules().concealsAny())
                        .allMatch(entry -> entry.admit().contains(name)))
            .distinct()
            .toList();
    return new TableEntry(
        table,
        new Origin.Table(),
        PrivateTables.copy(table, pipeline.name()),
        null,
        rules,
        admit,
        key,
        null,
        null,
        false,
        null,
        null,
        use.first.lineOf("select"),
        Map.of(),
        new Descent(List.of(), RuleSet.NONE, null, true));
  }
}
