package dev.sluice.planning.draft;

import static dev.sluice.core.plan.Output.Origin.COMPUTED;
import static dev.sluice.core.plan.Output.Origin.COPIED;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.admission.Notices;
import dev.sluice.planning.cleaning.Fit;
import dev.sluice.rules.Expression;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the clean row that an entry's rules make of its source, or finds every problem. */
public final class Drafter {

  private static final int LONGEST_NAME = 64;

  private final TableEntry entry;
  private final TableSchema source;
  private final List<String> cells;
  private final List<Column> readable;
  private final RuleCompiler compiler;
  private final Admission admission;
  private final @Nullable Plan previous;
  private final List<Problem> problems = new ArrayList<>();
  private final Set<Integer> readByRules = new HashSet<>();

  public Drafter(
      TableEntry entry,
      TableSchema source,
      RuleCompiler compiler,
      Admission admission,
      @Nullable Plan previous) {
    this.entry = entry;
    this.source = source;
    this.cells = Stores.cells(entry.sink());
    this.readable = Provenance.readable(source);
    this.compiler = compiler;
    this.admission = admission;
    this.previous = previous;
  }

  public Draft draft(List<Parent> parents) {
    entry.rules().keep().forEach(rule -> compile("keep", rule));
    Map<String, Expression> set = new LinkedHashMap<>();
    for (RuleSet.Rule rule : entry.rules().set()) {
      compile("set", rule).ifPresent(compiled -> set.put(rule.name(), compiled));
    }
    checkOmitted();
    checkCells();
    set.forEach(this::checkCountable);
    set.keySet().forEach(this::checkName);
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
    key.stream()
        .map(Column::name)
        .filter(admission::holdsBack)
        .forEach(name -> refuseHeldBack("from", "The key of " + source.name() + " has", name));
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
        facts());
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
        && !admission.holdsBack(name)
        && (cells.isEmpty() || cells.stream().anyMatch(name::equalsIgnoreCase));
  }

  /**
   * Notes in the plan when a rule's {@code $$} stands for one dollar sign, since format 1 read it
   * as two.
   */
  private Map<String, String> facts() {
    Map<String, String> facts = new TreeMap<>(compiler.facts());
    if (Stream.concat(entry.rules().keep().stream(), entry.rules().set().stream())
        .anyMatch(rule -> !rule.sql().equals(rule.expression()))) {
      facts.put("escapes", "dollar");
    }
    return facts;
  }

  private Optional<Expression> compile(String section, RuleSet.Rule rule) {
    String part = section + "." + rule.name();
    String subject = "The %s rule %s of %s".formatted(section, rule.name(), source.name());
    try {
      refuseVariable(rule);
      Expression expression =
          section.equals("keep") ? condition(rule) : compiler.compile(rule.sql(), readable);
      readByRules.addAll(expression.columnsRead());
      expression.columnsRead().stream()
          .map(position -> readable.get(position).name())
          .filter(name -> admission.holdsBack(name) || admission.suspects(name))
          .forEach(name -> refuseHeldBack(part, subject + " reads", name));
      return Optional.of(expression);
    } catch (InvalidRule e) {
      String lost = e.unknownColumn();
      if (previous != null && Column.indexOf(previous.source().columns(), lost) >= 0) {
        problem(
            part,
            subject + " reads the column " + lost + ", which has been dropped or renamed.",
            "Put the column back, or change or remove the rule and restart.");
      } else {
        problem(part, subject + " is refused: " + e.getMessage(), e.remedy());
      }
      return Optional.empty();
    }
  }

  private static void refuseVariable(RuleSet.Rule rule) {
    Optional<String> variable = rule.variable();
    if (variable.isPresent()) {
      throw new InvalidRule(
          "A rule cannot read the environment, so "
              + variable.get()
              + " would stand for those very characters.",
          "Keep secrets out of rules, which are stored and shown; a function of your own can read one. For that text, write $"
              + variable.get()
              + ".");
    }
  }

  private Expression condition(RuleSet.Rule rule) {
    Expression condition = compiler.compileCondition(rule.sql(), readable);
    if (condition.columnsRead().isEmpty() && !isTrue(condition)) {
      throw new InvalidRule(
          "It reads no column and is not true, so it would drop every row.",
          "Single quotes make text. Write a column's name bare, or in backticks.");
    }
    return condition;
  }

  private static boolean isTrue(Expression constant) {
    try {
      return Objects.equals(constant.test(new Object[0]), true);
    } catch (RuleFailure e) {
      return false;
    }
  }

  private void refuseHeldBack(String part, String subject, String column) {
    problem(
        part,
        "%s the column %s, which is held back, since %s."
            .formatted(subject, column, Notices.why(column, admission)),
        Notices.remedy(entry, column));
  }

  private void checkName(String name) {
    if (name.length() > LONGEST_NAME
        || name.endsWith(" ")
        || name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      problem(
          "set." + name,
          "No column can have the name " + name + ".",
          "Use at most 64 characters, with no emoji and no space at the end.");
    }
  }

  /**
   * Refuses to omit a column that neither table has ever had. That is a typo, and the intended
   * column would leak.
   */
  private void checkOmitted() {
    for (String name : entry.rules().omit()) {
      if (!admission.hidden().contains(Admission.fold(name))
          && (previous == null || Column.indexOf(previous.target().columns(), name) < 0)) {
        problem(
            "omit." + name,
            source.name() + " has no column " + name + " to omit.",
            Spelling.hint(name, Column.names(source.columns())));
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
    for (String name : cells) {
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

  private void problem(String part, String cause, String remedy) {
    problems.add(entry.problem(part, cause, remedy));
  }
}
