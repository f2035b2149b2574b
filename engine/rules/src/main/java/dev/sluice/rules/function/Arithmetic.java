package dev.sluice.rules.function;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.value.Values;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.number.Integers;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arithmetic and bit operators. Integers never wrap: out of range is an error. */
final class Arithmetic {
  private final Server server;
  private final Coercions to;

  /** One operator, for each form of number. The long one may throw on overflow. */
  private record Operator(
      LongBinaryOperator longs, BinaryOperator<BigDecimal> decimals, DoubleBinaryOperator reals) {}

  Arithmetic(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    Operator plus = new Operator(Math::addExact, BigDecimal::add, Double::sum);
    Operator minus = new Operator(Math::subtractExact, BigDecimal::subtract, (a, b) -> a - b);
    table.binary("+", (a, b) -> additive(to.number(a), to.number(b), plus, keepsSign(a, b)));
    table.binary(
        "-",
        (a, b) ->
            additive(
                to.number(a),
                to.number(b),
                minus,
                keepsSign(a, b) && !server.modes().contains("NO_UNSIGNED_SUBTRACTION")));
    table.binary("*", (a, b) -> multiply(to.number(a), to.number(b)));
    table.binary("/", (a, b) -> divide(to.number(a), to.number(b)));
    table.binary("%,MOD", (a, b) -> remainder(to.number(a), to.number(b)));
    table.binary("x DIV", this::quotient);
    table.unary("-x", term -> negate(to.number(term)));
    table.binary("&", (a, b) -> bits(a, b, (x, y) -> x & y));
    table.binary("|", (a, b) -> bits(a, b, (x, y) -> x | y));
    table.binary("^", (a, b) -> bits(a, b, (x, y) -> x ^ y));
    table.binary("<<", (a, b) -> shift(a, b, (x, y) -> x << y));
    table.binary(">>", (a, b) -> shift(a, b, (x, y) -> x >>> y));
    table.unary("~", term -> bits(term, Literals.integer(-1), (x, y) -> x ^ y));
  }

  /**
   * MariaDB's result is signed if an operand, such as a date, had to be converted to an integer.
   */
  private boolean keepsSign(Term left, Term right) {
    return (left.kind().numeric() && right.kind().numeric()) || !server.mariaDb();
  }

  private Term additive(Term left, Term right, Operator operator, boolean mayBeUnsigned) {
    Type a = left.type();
    Type b = right.type();
    int digits = Math.max(a.digits(), b.digits()) + 1;
    Type exact = exactType(a, b, digits, Math.max(a.scale(), b.scale()));
    return apply(
        left,
        right,
        mayBeUnsigned ? exact : Type.exact(exact.kind(), digits, exact.scale(), false),
        operator);
  }

  private Term multiply(Term left, Term right) {
    Type a = left.type();
    Type b = right.type();
    Type exact =
        exactType(
            a, b, a.digits() + b.digits(), Math.min(a.scale() + b.scale(), server.maxScale()));
    return apply(
        left,
        right,
        exact,
        new Operator(Math::multiplyExact, BigDecimal::multiply, (x, y) -> x * y));
  }

  private static Type exactType(Type a, Type b, int digits, int scale) {
    return a.kind() == Kind.INTEGER && b.kind() == Kind.INTEGER
        ? Type.integer(digits, a.unsigned() || b.unsigned())
        : Type.decimal(digits, scale).withUnsigned(a.unsigned() && b.unsigned());
  }

  private Term apply(Term left, Term right, Type exact, Operator operator) {
    if (anyReal(left, right)) {
      return Term.map(
          realType(left, right, 0),
          to.real(left),
          to.real(right),
          (Double a, Double b) -> finite(operator.reals.applyAsDouble(a, b)));
    }
    BiFunction<Object, Object, BigDecimal> exactly =
        (a, b) ->
            Decimals.checked(operator.decimals.apply(Decimals.ofExact(a), Decimals.ofExact(b)));
    if (exact.kind() == Kind.DECIMAL) {
      return Term.map(exact, left, right, exactly::apply);
    }
    return Term.map(
        exact,
        left,
        right,
        (Object a, Object b) -> {
          if (a instanceof Long x && b instanceof Long y) {
            try {
              return Integers.inRange(operator.longs.applyAsLong(x, y), exact.unsigned());
            } catch (ArithmeticException overflow) {
              return Integers.inRange(exactly.apply(a, b), exact.unsigned());
            }
          }
          return shortOfTheEnd(Integers.inRange(exactly.apply(a, b), exact.unsigned()));
        });
  }

  private Term divide(Term left, Term right) {
    int increment = Integer.parseInt(server.variable("div_precision_increment"));
    if (anyReal(left, right)) {
      return Term.map(
          realType(left, right, increment),
          to.real(left),
          to.real(right),
          (Double a, Double b) -> b == 0 ? null : finite(a / b));
    }
    Type a = left.type();
    Type b = right.type();
    // A divisor that is itself a quotient can be smaller than its scale shows.
    int smallest = right.source() != null || b.kind() == Kind.INTEGER ? b.scale() : b.scale() + 18;
    int digits =
        a.digits() + (right.value() instanceof BigDecimal value ? value.scale() : smallest);
    Term quotient =
        Term.map(
            Type.decimal(digits, Math.min(a.scale() + increment, server.maxScale()))
                .withUnsigned(a.unsigned() && b.unsigned()),
            to.decimal(left),
            to.decimal(right),
            (BigDecimal x, BigDecimal y) ->
                y.signum() == 0 ? null : Decimals.divide(x, y, increment));
    return server.mariaDb() ? withoutNegativeZero(quotient, left, right) : quotient;
  }

  private Term remainder(Term left, Term right) {
    if (anyReal(left, right)) {
      return Term.map(
          realType(left, right, 0),
          to.real(left),
          to.real(right),
          (Double a, Double b) -> b == 0 ? null : a % b);
    }
    Type a = left.type();
    Type b = right.type();
    Kind kind = a.kind() == b.kind() ? a.kind() : Kind.DECIMAL;
    Term remainder =
        Term.map(
            Type.exact(kind, a.digits(), Math.max(a.scale(), b.scale()), a.unsigned()),
            left,
            right,
            (Object x, Object y) -> {
              if (x instanceof Long dividend && y instanceof Long divisor) {
                return divisor == 0 ? null : dividend % divisor;
              }
              BigDecimal rest = Decimals.remainder(Decimals.ofExact(x), Decimals.ofExact(y));
              return rest == null || kind == Kind.DECIMAL
                  ? rest
                  : Values.integer(rest.toBigInteger());
            });
    if (kind != Kind.DECIMAL || !server.mariaDb()) {
      return remainder;
    }
    Term guarded = withoutNegativeZero(remainder, left, Literals.integer(1));
    if (!carriesWhatItPrints(left) || !carriesWhatItPrints(right)) {
      return guarded;
    }
    // MariaDB's -0 is less than 0, and greater than every negative number.
    BigDecimal justBelowZero = BigDecimal.valueOf(-1, Type.FLOATING);
    return guarded.reading(
        Use.COMPARED,
        () ->
            onNegativeZero(remainder, left, Literals.integer(1), () -> justBelowZero)
                .as(Type.decimal(a.digits(), Type.FLOATING)));
  }

  private static boolean carriesWhatItPrints(Term term) {
    return term.kind() == Kind.INTEGER
        || term.source() != null
        || (term.value() instanceof BigDecimal value && value.scale() <= term.type().scale());
  }

  /** MariaDB keeps the sign of a zero quotient or remainder, and some operators heed it. */
  private static Term withoutNegativeZero(Term result, Term left, Term right) {
    Supplier<BigDecimal> failure =
        () -> {
          throw new RuleFailure("A DECIMAL is -0, which MariaDB does not always take for 0.");
        };
    return onNegativeZero(result, left, right, failure).reading(Use.RESULT, () -> result);
  }

  private static Term onNegativeZero(
      Term result, Term left, Term right, Supplier<BigDecimal> answer) {
    return Term.computed(
        result.type(),
        List.of(result, left),
        row -> {
          Object value = result.code().of(row);
          boolean zero = value instanceof BigDecimal exact && exact.signum() == 0;
          return zero && sign(left, row) * sign(right, row) < 0 ? answer.get() : value;
        });
  }

  private static int sign(Term term, @Nullable Object[] row) {
    return Decimals.ofExact(requireNonNull(term.code().of(row))).signum();
  }

  private Term quotient(Term dividend, Term divisor) {
    Term left = to.number(dividend);
    Term right = to.number(divisor);
    boolean unsigned = left.type().unsigned() || right.type().unsigned();
    boolean integers = left.kind() == Kind.INTEGER && right.kind() == Kind.INTEGER;
    return Term.map(
        Type.integer(integers ? left.type().digits() : 20, unsigned),
        integers ? left : to.decimal(dividend),
        integers ? right : to.decimal(divisor),
        (Object a, Object b) -> {
          if (a instanceof Long x && b instanceof Long y && y > 0) {
            return shortOfTheEnd(Integers.inRange(x / y, unsigned));
          }
          BigDecimal by = Decimals.ofExact(b);
          return by.signum() == 0
              ? null
              : Integers.inRange(Decimals.ofExact(a).divide(by, 0, RoundingMode.DOWN), unsigned);
        });
  }

  private Term negate(Term term) {
    Type type = term.type();
    if (term.kind() == Kind.REAL) {
      return term.map(type, (Double value) -> -value);
    }
    // A constant that is negative or very large becomes a DECIMAL, so that it cannot overflow.
    boolean widens = term.value() instanceof Number value && value.longValue() < 0;
    return term.kind() == Kind.DECIMAL || widens
        ? to.decimal(term)
            .map(Type.decimal(type.digits(), type.scale()), (BigDecimal value) -> value.negate())
        : term.map(
            Type.integer(type.digits(), false),
            value -> Integers.inRange(Decimals.ofExact(value).negate(), false));
  }

  /** MariaDB reads only the low 32 bits of a distance. */
  private Term shift(Term value, Term distance, LongBinaryOperator operator) {
    long excess = (server.mariaDb() ? 0xFFFFFFFFL : -1L) & ~63L;
    return bits(value, distance, (x, y) -> (y & excess) != 0 ? 0 : operator.applyAsLong(x, y));
  }

  private Term bits(Term left, Term right, LongBinaryOperator operator) {
    List<Term> operands = Stream.of(left, right).map(to::whole).toList();
    if (left.kind() == Kind.TEXT && right.kind() == Kind.TEXT) {
      throw new InvalidRule("A bit operator is given two strings.", "Make one of them a number.");
    }
    return Term.map(
        Type.integer(20, true),
        operands.get(0),
        operands.get(1),
        (Number a, Number b) ->
            Integers.unsigned(operator.applyAsLong(a.longValue(), b.longValue())));
  }

  /**
   * Fails on the smallest BIGINT, since the servers return it for some operators and raise an error
   * for others.
   */
  private static Object shortOfTheEnd(Object result) {
    if (result instanceof Long value && value == Long.MIN_VALUE) {
      throw new RuleFailure("A result is at the very end of the range of BIGINT.");
    }
    return result;
  }

  private static boolean anyReal(Term left, Term right) {
    return left.kind() == Kind.REAL || right.kind() == Kind.REAL;
  }

  private static Type realType(Term left, Term right, int increment) {
    return Type.real(Math.max(left.type().scale(), right.type().scale()) + increment);
  }

  static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw new RuleFailure("A result is out of the range of DOUBLE.");
    }
    return value;
  }
}
