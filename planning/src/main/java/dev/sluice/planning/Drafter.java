package dev.sluice.planning;

import dev.sluice.core.hbase.Counters;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.cleaning.Fit;
import dev.sluice.rules.Expression;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleCompiler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks one entry's key and rules against its source table, and finds every problem in them. */
final class Drafter {
  private static final Index NO_KEY = new Index("", false, false, List.of());

  private final TableEntry entry;
  private final TableSchema source;
  private final List<Column> readable;
  private final RuleCompiler compiler;
  private final List<Problem> problems = new ArrayList<>();
  private final Set<Integer> readByRules = new HashSet<>();

  Drafter(TableEntry entry, TableSchema source, RuleCompiler compiler) {
    this.entry = entry;
    this.source = source;
    this.readable = Provenance.readable(source);
    this.compiler = compiler;
  }

  Draft draft(@Nullable Plan previous, List<Parent> parents) {
    entry.rules().keep().forEach(rule -> compile("keep", rule));
    Map<String, Expression> set = new LinkedHashMap<>();
    entry
        .rules()
        .set()
        .forEach(
            rule -> compile("set", rule).ifPresent(compiled -> set.put(rule.name(), compiled)));
    checkOmitted(previous);
    checkCells();
    set.forEach(this::checkCountable);
    Merging merging =
        entry.origin() instanceof Origin.Shards shards
            ? new Merging(entry, shards, source, set)
            : null;
    List<String> keyNames =
        entry.key().stream().filter(name -> merging == null || !merging.marks(name)).toList();
    Optional<Index> keyIndex =
        goesWithoutKey(previous)
            ? Optional.of(NO_KEY)
            : keyIndex(
                keyNames, previous == null ? List.of() : Column.names(previous.keyColumns()));
    List<Column> key =
        keyIndex
            .map(index -> keyColumns(keyNames.isEmpty() ? index.columns() : keyNames))
            .orElse(List.of());
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }

    Shard shard = merging == null ? null : merging.shard();
    Map<String, Column> computed = new LinkedHashMap<>();
    set.forEach(
        (name, rule) ->
            computed.put(
                name.toLowerCase(Locale.ROOT),
                new Column(
                    name,
                    rule.type(),
                    shard == null || !shard.inKey() || !shard.marks().containsKey(name))));
    List<Column> carried = new ArrayList<>(key);
    List<Draft.Product> products = new ArrayList<>();
    for (int i = 0; i < source.columns().size(); i++) {
      Column column = source.columns().get(i);
      Column replacement = computed.remove(column.name().toLowerCase(Locale.ROOT));
      boolean copied =
          replacement == null
              && !entry.rules().omits(column.name())
              && (key.contains(column) || chosen(column.name()));
      if (replacement != null) {
        products.add(
            new Draft.Product(
                new Column(column.name(), replacement.type(), true), Output.Origin.COMPUTED));
      } else if (copied) {
        products.add(
            new Draft.Product(
                new Column(column.name(), column.type(), column.nullable()), Output.Origin.COPIED));
      }
      if ((copied || readByRules.contains(i)) && !key.contains(column)) {
        carried.add(column);
      }
    }
    IntStream.range(source.columns().size(), readable.size())
        .filter(readByRules::contains)
        .forEach(position -> carried.add(readable.get(position)));
    computed
        .values()
        .forEach(column -> products.add(new Draft.Product(column, Output.Origin.COMPUTED)));
    return new Draft(
        source,
        key.size(),
        keyIndex.orElseThrow(),
        carried,
        products,
        shard,
        parents,
        compiler.facts());
  }

  private Optional<Expression> compile(String section, RuleSet.Rule rule) {
    try {
      Expression expression =
          section.equals("keep")
              ? compiler.compileCondition(rule.expression(), readable)
              : compiler.compile(rule.expression(), readable);
      readByRules.addAll(expression.columnsRead());
      return Optional.of(expression);
    } catch (InvalidRule e) {
      problem(
          section + "." + rule.name(),
          "The "
              + section
              + " rule "
              + rule.name()
              + " of "
              + source.name()
              + " is refused: "
              + e.getMessage(),
          e.remedy());
      return Optional.empty();
    }
  }

  /** A missing omitted column may have been renamed, and would then leak under its new name. */
  private void checkOmitted(@Nullable Plan previous) {
    for (String name : entry.rules().omit()) {
      if (Column.indexOf(source.columns(), name) < 0
          && (previous == null || !wasDropped(name, previous))) {
        problem(
            "omit." + name,
            source.name() + " has no column " + name + " to omit.",
            Spelling.hint(name, Column.names(source.columns()))
                + " If it was renamed, omit its new name.");
      }
      if (entry.rules().sets(name)) {
        problem(
            "omit." + name,
            "The column " + name + " is both set and omitted.",
            "Remove one of the two.");
      }
    }
  }

  private void checkCells() {
    for (String name : entry.cells()) {
      if (Column.indexOf(source.columns(), name) < 0 && !entry.rules().sets(name)) {
        problem(
            "cells",
            source.name() + " has no column " + name + " to write.",
            Spelling.hint(name, Column.names(source.columns())));
      }
    }
  }

  private void checkCountable(String name, Expression rule) {
    if (Counters.isCounter(name) && Fit.between(rule.type(), Counters.TYPE).isEmpty()) {
      problem(
          "set." + name,
          "A counter cannot count values of the type " + rule.type().declaration() + ".",
          "Make text of them, as with HEX or DATE_FORMAT.");
    }
  }

  private boolean wasDropped(String name, Plan previous) {
    List<Column> before = previous.source().columns();
    if (Column.indexOf(before, name) < 0) {
      return previous.omits(name) || Column.indexOf(previous.target().columns(), name) >= 0;
    }
    return previous.omits(name)
        && source.columns().stream()
            .allMatch(
                column ->
                    Column.indexOf(before, column.name()) >= 0
                        || entry.rules().omits(column.name()));
  }

  /**
   * A topic and the log take a table without a key. What they were sent one way cannot be followed
   * the other way.
   */
  private boolean goesWithoutKey(@Nullable Plan previous) {
    return entry.sink() != null
        && !entry.sinkHoldsRows()
        && entry.origin() instanceof Origin.Table
        && entry.key().isEmpty()
        && (previous == null ? source.keys().isEmpty() : previous.keyless());
  }

  /** The key in use stays for as long as it is one, whatever other keys the table gains. */
  private Optional<Index> keyIndex(List<String> wanted, List<String> inUse) {
    List<String> unknown =
        wanted.stream().filter(name -> Column.indexOf(source.columns(), name) < 0).toList();
    unknown.forEach(
        name ->
            problem(
                "key",
                source.name() + " has no key column " + name + ".",
                Column.indexOf(readable, name) >= 0
                    ? "Give it a column, as in `set: {shard: "
                        + name
                        + "}`, and put that in the key."
                    : Spelling.hint(name, Column.names(source.columns()))));
    Optional<Index> index =
        source.keys().stream()
            .filter(
                candidate ->
                    wanted.isEmpty()
                        || candidate.columns().stream()
                            .allMatch(name -> wanted.stream().anyMatch(name::equalsIgnoreCase)))
            .min(Comparator.comparing(candidate -> !candidate.columns().equals(inUse)));
    if (index.isEmpty() && wanted.isEmpty()) {
      problem(
          "from",
          source.name() + " has no primary key, and no unique key on NOT NULL columns.",
          "Add one: Sluice finds each row's copy by its key.");
    } else if (index.isEmpty() && unknown.isEmpty()) {
      problem(
          "key",
          "Two rows of " + source.name() + " could share the key " + wanted + ".",
          "Name the columns of a unique key on NOT NULL columns, or add such a key.");
    }
    return unknown.isEmpty() ? index : Optional.empty();
  }

  private List<Column> keyColumns(List<String> names) {
    List<Column> key =
        names.stream()
            .map(name -> Column.find(source.columns(), name).orElseThrow())
            .distinct()
            .toList();
    for (Column column : key) {
      String name = column.name();
      if (column.nullable()) {
        problem(
            "key",
            "The key column " + name + " of " + source.name() + " can be NULL.",
            "Choose NOT NULL columns.");
      }
      if (entry.rules().omits(name)) {
        problem(
            "omit." + name,
            "The key column " + name + " is omitted.",
            "Keep it, or name another unique key under key.");
      }
      if (column.type().labels().stream().anyMatch(column.type()::garbles)) {
        problem(
            "key",
            "The server cannot tell the labels of the key column " + name + " exactly.",
            "Name another unique key under key.");
      }
      entry.rules().set().stream()
          .filter(rule -> rule.name().equalsIgnoreCase(name))
          .forEach(
              rule ->
                  problem(
                      "set." + rule.name(),
                      "The set rule "
                          + rule.name()
                          + " changes the key, so two rows could become one.",
                      "Set a new column to the cleaned value, or name another unique key under key."));
    }
    return key;
  }

  private boolean chosen(String name) {
    return entry.cells().isEmpty() || entry.cells().stream().anyMatch(name::equalsIgnoreCase);
  }

  private void problem(String part, String cause, String remedy) {
    problems.add(entry.problem(part, cause, remedy));
  }
}
