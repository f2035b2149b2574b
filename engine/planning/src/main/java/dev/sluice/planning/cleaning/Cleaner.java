package dev.sluice.planning.cleaning;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.RowDigest;
import dev.sluice.core.value.RowLimit;
import dev.sluice.core.value.Values;
import dev.sluice.database.Dialect;
import dev.sluice.rules.Expression;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.rules.term.Allowance;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowCheck;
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
  private final List<Column> columns;
  private final boolean wantsDropped;
  private final boolean digests;
  private final RowCheck sinkCheck;

  /** The plan has masks, and was made with another key than this process has. */
  public static final class WrongKey extends RuntimeException {
    private static final long serialVersionUID = 1;

    public static final String REASON =
        "The rows were planned with another mask-key than this process has.";

    private WrongKey() {
      super(REASON);
    }
  }

  /**
   * Compiles a plan.
   *
   * @throws WrongKey unless the key is the one that the plan's masks, if any, were planned with
   */
  public Cleaner(Plan plan, @Nullable MaskKey key) {
    String fingerprint = plan.facts().get(Plan.MASK_KEY);
    if (fingerprint != null && (key == null || !fingerprint.equals(key.fingerprint()))) {
      throw new WrongKey();
    }
    Masks masks = fingerprint == null ? null : new Masks(requireNonNull(key));
    this.plan = plan;
    this.wantsDropped = plan.rules().mode() == RuleSet.Mode.DROPPED;
    this.columns = plan.storedColumns();
    this.digests = plan.keyless() && !plan.passesOn();
    this.sinkCheck = Stores.rowCheck(plan);
    RuleCompiler compiler = RuleCompiler.knowing(plan.facts());
    for (RuleSet.Rule rule : plan.rules().keep()) {
      keep.add(new Rule(rule.name(), compiler.compileCondition(rule.sql(), plan.carried())));
    }
    for (RuleSet.Rule rule : plan.rules().set()) {
      set.add(new Rule(rule.name(), compiler.compile(rule.sql(), plan.carried())));
    }
    steps = plan.outputs().stream().map(output -> step(output, masks)).toArray(Step[]::new);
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
      case VOID -> Outcome.none(key);
      case RETRACT ->
          clean(key, change.values()) instanceof Outcome.Kept kept
              ? new Outcome.Retracted(key, kept.row())
              : new Outcome.Deleted(key);
      case CLEAR, CLEAR_BUCKET -> new Outcome.Cleared(new Key(change.values()));
      case OVERSIZED -> new Outcome.Rejected(key, "", RowLimit.REASON, false);
    };
  }

  /** Cleans a row that was read from the source. */
  public Outcome clean(@Nullable Object[] row) {
    return clean(Change.present(row, plan.keySize()));
  }

  private Outcome clean(Key key, @Nullable Object[] row) {
    Outcome against = objection(key, row);
    if (wantsDropped) {
      return against instanceof Outcome.Dropped ? build(key, row) : Outcome.none(key);
    }
    return against == null ? build(key, row) : against;
  }

  /** What the keep rules have against a row, or null. */
  private @Nullable Outcome objection(Key key, @Nullable Object[] row) {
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
    return failed;
  }

  private Outcome build(Key key, @Nullable Object[] row) {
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
    if (digests) {
      cleaned[0] = RowDigest.of(cleaned, OwnColumns.KEY.size(), columns);
    }
    Rejection unfit = sinkCheck.apply(cleaned).orElse(null);
    return unfit == null
        ? new Outcome.Kept(key, cleaned)
        : new Outcome.Rejected(key, unfit.column(), unfit.reason(), false);
  }

  private static Outcome reject(Key key, String name, RuleFailure failure) {
    return new Outcome.Rejected(key, name, String.valueOf(failure.getMessage()), false);
  }

  private Step step(Output output, @Nullable Masks masks) {
    Function<@Nullable Object[], @Nullable Object> value =
        switch (output.origin()) {
          case COPIED -> {
            int position = Column.indexOf(plan.carried(), output.source());
            yield masked(row -> row[position], plan.carried().get(position).type(), output, masks);
          }
          case COMPUTED -> {
            Expression rule = set.get(plan.rules().set().indexOf(plan.ruleOf(output))).expression;
            yield masked(
                wantsDropped ? row -> orNull(rule, row) : rule::evaluate,
                rule.type(),
                output,
                masks);
          }
          case OWN -> own(output.name());
          case BLANK -> row -> null;
        };
    return new Step(output.stored(), output.origin() == Output.Origin.COMPUTED, value, fit(output));
  }

  /** Also fails on a value that the target's kind of database cannot hold. */
  private UnaryOperator<Object> fit(Output output) {
    UnaryOperator<Object> fit =
        Fit.between(output.produced(), output.stored().type()).orElseThrow();
    Function<Object, Optional<String>> guard =
        plan.passesOn() ? null : Dialect.of(plan).columns().guard(plan, output).orElse(null);
    if (guard == null) {
      return fit;
    }
    return value -> {
      Object fitted = fit.apply(value);
      Optional<String> flaw = guard.apply(fitted);
      if (flaw.isPresent()) {
        throw new RuleFailure(flaw.get());
      }
      return fitted;
    };
  }

  private static Function<@Nullable Object[], @Nullable Object> masked(
      Function<@Nullable Object[], @Nullable Object> raw,
      ColumnType type,
      Output output,
      @Nullable Masks masks) {
    Mask mask = output.mask();
    if (mask == null) {
      return raw;
    }
    return row -> {
      Object value = raw.apply(row);
      return value == null ? null : requireNonNull(masks).apply(mask, value, type);
    };
  }

  /** A set rule may count on the keep rules, which a dropped row does not meet. */
  private static @Nullable Object orNull(Expression rule, @Nullable Object[] row) {
    try {
      return rule.evaluate(row);
    } catch (RuleFailure e) {
      return null;
    }
  }

  /** A row's digest and number are filled in later. */
  private Function<@Nullable Object[], @Nullable Object> own(String name) {
    if (name.equals(OwnColumns.DROPPED_BY.name())) {
      return row -> ((Outcome.Dropped) requireNonNull(objection(Key.of(row, 0), row))).rule();
    }
    Object value =
        name.equals(OwnColumns.ROW.name())
            ? new byte[0]
            : name.equals(OwnColumns.COPY.name()) ? 1L : null;
    return row -> value;
  }
}
