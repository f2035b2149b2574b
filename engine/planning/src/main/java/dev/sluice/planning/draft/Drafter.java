package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the clean row that an entry's rules make of its source, or finds every problem. */
public final class Drafter {

  private final TableEntry entry;
  private final TableSchema source;
  private final Products products;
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
    this.products = new Products(entry, source, admission);
    this.readable = Provenance.readable(source);
    this.compiler = compiler;
    this.admission = admission;
    this.previous = previous;
  }

  /**
   * Drafts it.
   *
   * @param hasTarget whether the target exists, which holds the entry to its choice of a key or
   *     none
   */
  public Draft draft(List<Parent> parents, @Nullable MaskKey maskKey, boolean hasTarget) {
    entry.rules().keep().forEach(rule -> compile("keep", rule));
    Map<String, Expression> set = new LinkedHashMap<>();
    for (RuleSet.Rule rule : entry.rules().set()) {
      compile("set", rule).ifPresent(compiled -> set.put(rule.name(), compiled));
    }
    NameChecks names = new NameChecks(entry, source, admission, previous, problems::add);
    names.checkWritten();
    set.forEach(this::checkCountable);

    Merging merging =
        entry.origin() instanceof Origin.Shards shards
            ? new Merging(entry, shards, source, set)
            : null;
    List<String> keyNames =
        entry.key().stream().filter(name -> merging == null || !merging.marks(name)).toList();
    KeyChoice choice = new KeyChoice(entry, source, problems::add);
    Optional<Index> keyIndex =
        choice.index(keyNames, hasTarget || entry.sink() != null ? previous : null);
    List<Column> key =
        keyIndex
            .map(index -> choice.columns(keyNames.isEmpty() ? index.columns() : keyNames))
            .orElse(List.of());
    key.stream()
        .map(Column::name)
        .filter(admission::holdsBack)
        .forEach(name -> refuseHeldBack("from", "The key of " + source.name() + " has", name));
    if (entry.readsTopic() && compiler.facts().containsKey(Plan.TODAY)) {
      problem(
          "from",
          "A rule reads CURDATE(), and a topic's rows cannot be read again when the day changes.",
          "Apply that condition in a query on the clean table.");
    }
    refuseIfAnyProblem();
    Shard shard = merging == null ? null : merging.shard();
    List<Draft.Product> columns = products.list(key, set, shard);
    names.checkProducts(columns, shard);
    refuseIfAnyProblem();
    boolean masks = columns.stream().anyMatch(product -> product.mask() != null);
    return new Draft(
        source,
        key.size(),
        keyIndex.orElseThrow(),
        carried(key),
        columns,
        shard,
        parents,
        facts(masks ? maskKey : null));
  }

  private void refuseIfAnyProblem() {
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }

  /** The key, and then each other column that is copied or that a rule reads. */
  private List<Column> carried(List<Column> key) {
    List<Column> carried = new ArrayList<>(key);
    for (int i = 0; i < readable.size(); i++) {
      Column column = readable.get(i);
      boolean copied = i < source.columns().size() && products.isCopied(column);
      if ((copied || readByRules.contains(i)) && !key.contains(column)) {
        carried.add(column);
      }
    }
    return carried;
  }

  /**
   * Notes in the plan when a rule's {@code $$} stands for one dollar sign, since format 1 read it
   * as two.
   */
  private Map<String, String> facts(@Nullable MaskKey maskKey) {
    Map<String, String> facts = new TreeMap<>(compiler.facts());
    if (Stream.concat(entry.rules().keep().stream(), entry.rules().set().stream())
        .anyMatch(rule -> !rule.sql().equals(rule.expression()))) {
      facts.put("escapes", "dollar");
    }
    if (maskKey != null) {
      facts.put(Plan.MASK_KEY, maskKey.fingerprint());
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
            "Put the column back, or change or remove the rule and run sluice apply.");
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
    if (condition.columnsRead().isEmpty()
        && !isTrue(condition)
        && !compiler.facts().containsKey(Plan.TODAY)) {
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
            .formatted(subject, column, Notices.why(entry, column, admission)),
        Notices.remedy(entry, column));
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
