package dev.sluice.planning;

import static dev.sluice.core.plan.Output.Origin.COMPUTED;
import static dev.sluice.core.plan.Output.Origin.COPIED;

import dev.sluice.core.hbase.Counters;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the clean row that an entry's rules make of its source, or finds every problem. */
final class Drafter {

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
    for (RuleSet.Rule rule : entry.rules().set()) {
      compile("set", rule).ifPresent(compiled -> set.put(rule.name(), compiled));
    }
    checkOmitted(previous);
    checkCells();
    set.forEach(this::checkCountable);
    Merging merging =
        entry.origin() instanceof Origin.Shards shards
            ? new Merging(entry, shards, source, set)
            : null;
    List<String> keyNames =
        entry.key().stream().filter(name -> merging == null || !merging.marks(name)).toList();
    KeyChoice choice = new KeyChoice(entry, source, problems::add);
    Optional<Index> keyIndex = choice.index(keyNames, previous);
    List<Column> key =
        keyIndex
            .map(index -> choice.columns(keyNames.isEmpty() ? index.columns() : keyNames))
            .orElse(List.of());
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    Shard shard = merging == null ? null : merging.shard();
    return new Draft(
        source,
        key.size(),
        keyIndex.orElseThrow(),
        carried(key),
        products(key, set, shard),
        shard,
        parents,
        compiler.facts());
  }

  /** The key, and then each other column that is copied or that a rule reads. */
  private List<Column> carried(List<Column> key) {
    List<Column> carried = new ArrayList<>(key);
    for (int i = 0; i < readable.size(); i++) {
      Column column = readable.get(i);
      boolean copied = i < source.columns().size() && isCopied(column);
      if ((copied || readByRules.contains(i)) && !key.contains(column)) {
        carried.add(column);
      }
    }
    return carried;
  }

  /** The source's columns in their order, copied or replaced, and then those that rules add. */
  private List<Draft.Product> products(
      List<Column> key, Map<String, Expression> set, @Nullable Shard shard) {
    Map<String, Column> added = new LinkedHashMap<>();
    set.forEach(
        (name, rule) -> {
          boolean inKey = shard != null && shard.inKey() && shard.marks().containsKey(name);
          added.put(name.toLowerCase(Locale.ROOT), new Column(name, rule.type(), !inKey));
        });
    List<Draft.Product> products = new ArrayList<>();
    for (Column column : source.columns()) {
      Column replacement = added.remove(column.name().toLowerCase(Locale.ROOT));
      if (replacement != null) {
        products.add(
            new Draft.Product(new Column(column.name(), replacement.type(), true), COMPUTED));
      } else if (key.contains(column) || isCopied(column)) {
        products.add(
            new Draft.Product(new Column(column.name(), column.type(), column.nullable()), COPIED));
      }
    }
    added.values().forEach(column -> products.add(new Draft.Product(column, COMPUTED)));
    return products;
  }

  private boolean isCopied(Column column) {
    String name = column.name();
    return !entry.rules().sets(name)
        && !entry.rules().omits(name)
        && (entry.cells().isEmpty() || entry.cells().stream().anyMatch(name::equalsIgnoreCase));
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
          "The %s rule %s of %s is refused: %s"
              .formatted(section, rule.name(), source.name(), e.getMessage()),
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

  /** Whether it is gone for sure: no column that could be its new name came as it went. */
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

  private void problem(String part, String cause, String remedy) {
    problems.add(entry.problem(part, cause, remedy));
  }
}
