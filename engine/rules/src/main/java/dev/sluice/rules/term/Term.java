package dev.sluice.rules.term;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A compiled part of a rule.
 *
 * @param type the type of its values
 * @param code computes them
 * @param cost the steps that one row takes, and 0 for a constant
 * @param source the column, where the term is nothing more
 * @param readings other values that the server gives the term in some uses
 */
public record Term(
    Type type,
    Evaluator code,
    long cost,
    @Nullable Source source,
    Map<Use, Supplier<Term>> readings) {
  public static final Long TRUE = 1L;
  public static final Long FALSE = 0L;
  private static final long MAX_COST = 100_000;
  private static final Object[] NO_ROW = {};

  /**
   * Longer text is computed for each row, since thousands of such constants would fill the heap.
   */
  private static final int LONGEST_CONSTANT = 4096;

  /** A column, and its values as rows hold them. */
  public record Source(Column column, Term stored) {
    public ColumnType type() {
      return column.type();
    }
  }

  /** A function of three values. */
  @FunctionalInterface
  public interface Ternary<A, B, C> {
    @Nullable Object apply(A first, B second, C third);
  }

  public static Term constant(Type type, @Nullable Object value) {
    return new Term(type, row -> value, 0, null, Map.of());
  }

  /** A term that reads only these inputs. It is computed now if they are all constant. */
  public static Term computed(Type type, List<Term> inputs, Evaluator code) {
    long cost = inputs.stream().mapToLong(Term::cost).sum();
    if (cost > MAX_COST) {
      throw new InvalidRule(
          "The rule takes more than " + MAX_COST + " steps for each row.", "Nest it less deeply.");
    }
    Term term = new Term(type, Allowance.counting(type, code), cost + 1, null, Map.of());
    if (cost > 0) {
      return term;
    }
    try {
      Object value = term.code.of(NO_ROW);
      return Values.size(value) > LONGEST_CONSTANT ? term : constant(type, value);
    } catch (RuleFailure failure) {
      throw new InvalidRule(
          "A constant part of the rule fails. " + failure.getMessage(), "Change its values.");
    }
  }

  /** NULL where either input is. The function's parameters have the forms of their kinds. */
  @SuppressWarnings("unchecked")
  public static <A, B> Term map(
      Type type, Term first, Term second, BiFunction<A, B, @Nullable Object> function) {
    Evaluator left = first.code;
    Evaluator right = second.code;
    return computed(
        type,
        List.of(first, second),
        row -> {
          Object a = left.of(row);
          Object b = right.of(row);
          return a == null || b == null ? null : function.apply((A) a, (B) b);
        });
  }

  /** NULL where any input is. */
  @SuppressWarnings("unchecked")
  public static <A, B, C> Term map(
      Type type, Term first, Term second, Term third, Ternary<A, B, C> function) {
    return computed(
        type,
        List.of(first, second, third),
        row -> {
          Object a = first.code.of(row);
          Object b = second.code.of(row);
          Object c = third.code.of(row);
          return a == null || b == null || c == null ? null : function.apply((A) a, (B) b, (C) c);
        });
  }

  /** NULL where this term is. */
  @SuppressWarnings("unchecked")
  public <A> Term map(Type result, Function<A, @Nullable Object> function) {
    Evaluator input = code;
    return computed(
        result,
        List.of(this),
        row -> {
          Object value = input.of(row);
          return value == null ? null : function.apply((A) value);
        });
  }

  public static Long truth(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Evaluator[] codes(List<Term> terms) {
    return terms.stream().map(Term::code).toArray(Evaluator[]::new);
  }

  public Kind kind() {
    return type.kind();
  }

  public boolean isConstant() {
    return cost == 0;
  }

  /** The value of a constant, and otherwise null. */
  public @Nullable Object value() {
    return isConstant() ? code.of(NO_ROW) : null;
  }

  /** The value of an argument that must be known at start. */
  public <T> T required(Class<T> form, String role) {
    Object value = value();
    if (!form.isInstance(value)) {
      throw new InvalidRule(
          role
              + " must be "
              + (form == String.class ? "constant text." : "a constant whole number."),
          "Write it out in the rule, and use CASE to choose between several.");
    }
    return form.cast(value);
  }

  /** Whether the term is a bare column of one of these types. */
  public boolean isColumn(SqlType... types) {
    return source != null && Arrays.asList(types).contains(source.type().sql());
  }

  /** Whether it is a bare column of a type that prints as text, and is not stored or ordered so. */
  public boolean isUuidOrInet() {
    return isColumn(SqlType.UUID, SqlType.INET4, SqlType.INET6);
  }

  /** The same values under another type. */
  public Term as(Type other) {
    return new Term(other, code, cost, null, Map.of());
  }

  /** Returns this term with a substitute, which takes its place in the given use. */
  public Term reading(Use use, Supplier<Term> other) {
    Map<Use, Supplier<Term>> more = new HashMap<>(readings);
    more.put(use, other);
    return new Term(type, code, cost, source, Map.copyOf(more));
  }

  /** Returns this term, marked so that a rule that puts it to the given use is refused. */
  public Term refusing(Use use, String cause, String remedy) {
    return reading(
        use,
        () -> {
          throw new InvalidRule(cause, remedy);
        });
  }

  public boolean hasReading(Use use) {
    return readings.containsKey(use);
  }

  /** This term's substitute for the given use, or the term itself. */
  public Term readAs(Use use) {
    Supplier<Term> other = readings.get(use);
    return other == null ? this : other.get();
  }
}
