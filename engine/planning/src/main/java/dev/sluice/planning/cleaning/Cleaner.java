package dev.sluice.planning.cleaning;

import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.RowLimit;
import dev.sluice.core.value.Values;
import dev.sluice.rules.Expression;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.rules.term.Allowance;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A plan's rules, compiled. The topology and every comparison clean rows with it. Thread-safe. */
public final class Cleaner {
  /** A compiled rule and its name. */
  public record Rule(String name, Expression expression) {}

  private record Step(
      Column stored,
      boolean computed,
      Function<@Nullable Object[], @Nullable Object> value,
      UnaryOperator<Object> fit) {}

  private final Plan plan;
  private final List<Rule> keep = new ArrayList<>();
  private final List<Rule> set = new ArrayList<>();
  private final Step[] steps;

  public Cleaner(Plan plan) {
    this.plan = plan;
    RuleCompiler compiler = RuleCompiler.knowing(plan.facts());
    for (RuleSet.Rule rule : plan.rules().keep()) {
      keep.add(new Rule(rule.name(), compiler.compileCondition(rule.sql(), plan.carried())));
    }
    for (RuleSet.Rule rule : plan.rules().set()) {
      set.add(new Rule(rule.name(), compiler.compile(rule.sql(), plan.carried())));
    }
    steps = plan.outputs().stream().map(output -> step(output, plan, set)).toArray(Step[]::new);
  }

  public Plan plan() {
    return plan;
  }

  public List<Rule> keepRules() {
    return keep;
  }

  public List<Rule> setRules() {
    return set;
  }

  public Outcome clean(Change change) {
    Key key = Key.of(change.values(), plan.keySize());
    return switch (change.kind()) {
      case UPSERT -> clean(key, change.values());
      case DELETE -> new Outcome.Deleted(key);
      case RETRACT ->
          clean(key, change.values()) instanceof Outcome.Kept kept
              ? new Outcome.Retracted(key, kept.row())
              : new Outcome.Deleted(key);
      case CLEAR -> new Outcome.Cleared(key);
      case OVERSIZED -> new Outcome.Rejected(key, "", RowLimit.REASON, false);
    };
  }

  /** Cleans a row that was read from the source. */
  public Outcome clean(@Nullable Object[] row) {
    return clean(Change.present(row, plan.keySize()));
  }

  private Outcome clean(Key key, @Nullable Object[] row) {
    // A row that any rule drops is dropped, even if an earlier rule fails on it.
    Outcome failed = null;
    for (Rule rule : keep) {
      try {
        if (!Boolean.TRUE.equals(rule.expression.test(row))) {
          return new Outcome.Dropped(key, rule.name);
        }
      } catch (RuleFailure e) {
        failed = failed != null ? failed : reject(key, rule.name, e);
      }
    }
    if (failed != null) {
      return failed;
    }
    @Nullable Object[] cleaned = new Object[steps.length];
    long built = 0;
    for (int i = 0; i < steps.length; i++) {
      Step step = steps[i];
      try {
        Object value = step.value.apply(row);
        built += step.computed ? Values.size(value) : 0;
        if (!Allowance.covers(built, row)) {
          return new Outcome.Rejected(key, step.stored.name(), Allowance.EXCEEDED, false);
        }
        // Reject it here, since the server would replace some NULLs with an auto-increment value or
        // the current time.
        if (value == null && !step.stored.nullable()) {
          return new Outcome.Rejected(
              key, step.stored.name(), "The target's column cannot be NULL.", false);
        }
        cleaned[i] = value == null ? null : step.fit.apply(value);
      } catch (RuleFailure e) {
        return reject(key, step.stored.name(), e);
      }
    }
    Sink sink = plan.sink();
    Optional<String> tooLarge =
        sink == null ? Optional.empty() : Stores.whyUnfit(sink, key, cleaned);
    return tooLarge.isPresent()
        ? new Outcome.Rejected(key, "", tooLarge.get(), false)
        : new Outcome.Kept(key, cleaned);
  }

  private static Outcome reject(Key key, String name, RuleFailure failure) {
    return new Outcome.Rejected(key, name, String.valueOf(failure.getMessage()), false);
  }

  private static Step step(Output output, Plan plan, List<Rule> set) {
    Function<@Nullable Object[], @Nullable Object> value =
        switch (output.origin()) {
          case COPIED -> {
            int position = Column.indexOf(plan.carried(), output.name());
            yield row -> row[position];
          }
          case COMPUTED ->
              set.stream()
                      .filter(rule -> rule.name.equalsIgnoreCase(output.name()))
                      .findFirst()
                      .orElseThrow()
                      .expression()
                  ::evaluate;
          case BLANK -> row -> null;
        };
    return new Step(
        output.stored(),
        output.origin() == Output.Origin.COMPUTED,
        value,
        Fit.between(output.produced(), output.stored().type()).orElseThrow());
  }
}
