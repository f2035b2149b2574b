package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.number.Integers;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;

/** Functions of one number: ROUND, TRUNCATE, FLOOR, CEIL, ABS, SIGN and SQRT. */
final class Rounding {
  private final Server server;
  private final Coercions to;

  Rounding(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add(
        "ROUND",
        1,
        2,
        terms ->
            round(
                number(terms.get(0)),
                terms.size() == 1 ? 0 : places(terms.get(1)),
                RoundingMode.HALF_UP));
    table.binary(
        "TRUNCATE", (term, places) -> round(number(term), places(places), RoundingMode.DOWN));
    table.unary("FLOOR", term -> whole(number(term), RoundingMode.FLOOR, Math::floor));
    table.unary("CEIL,CEILING", term -> whole(number(term), RoundingMode.CEILING, Math::ceil));
    table.unary("ABS", term -> absolute(number(term)));
    table.unary(
        "SIGN",
        term ->
            to.real(term).map(Type.integer(1, false), (Double value) -> (long) Math.signum(value)));
    table.unary(
        "SQRT",
        term ->
            to.real(term).map(Type.DOUBLE, (Double value) -> value < 0 ? null : Math.sqrt(value)));
  }

  private Term number(Term term) {
    if (term.kind().temporal()) {
      throw new InvalidRule(
          "The servers round dates and times in ways of their own.",
          "Use DATE, DATE_FORMAT or CAST(x AS DATETIME).");
    }
    if (term.isColumn(SqlType.ENUM, SqlType.SET)) {
      throw new InvalidRule(
          "An ENUM or SET would be taken as its position, not its label.",
          "Write CAST(x AS CHAR) for the label, or x + 0 for the position.");
    }
    return to.number(term);
  }

  private static int places(Term term) {
    long places = term.required(Long.class, "The number of places");
    if (places < -30 || places > 30) {
      throw new InvalidRule("The number of places is out of range.", "Use -30 to 30.");
    }
    return (int) places;
  }

  private Term round(Term term, int places, RoundingMode mode) {
    Type type = term.type();
    int scale = Math.max(0, places);
    if (term.kind() == Kind.REAL) {
      double power = Double.parseDouble("1e" + Math.abs(places));
      DoubleUnaryOperator whole =
          mode == RoundingMode.DOWN ? x -> x < 0 ? Math.ceil(x) : Math.floor(x) : Math::rint;
      return term.map(
          server.mariaDb() ? Type.real(scale) : Type.DOUBLE,
          (Double value) -> {
            if (places < 0) {
              return Arithmetic.finite(whole.applyAsDouble(value / power) * power);
            }
            return Double.isFinite(value * power)
                ? whole.applyAsDouble(value * power) / power
                : value;
          });
    }
    if (term.kind() == Kind.INTEGER && places >= 0) {
      return term.as(type);
    }
    boolean mayWiden = server.mariaDb() && mode == RoundingMode.HALF_UP;
    if (term.kind() == Kind.INTEGER && !(mayWiden && type.digits() > 18)) {
      Term rounded =
          term.map(
              Type.integer(type.digits() + 1, type.unsigned()),
              value ->
                  Integers.inRange(
                      Decimals.ofExact(value).setScale(places, mode), type.unsigned()));
      return mayWiden && !type.unsigned()
          ? rounded.refusing(
              Use.UNSIGNED,
              "MariaDB may round an integer to a DECIMAL, whose negative values UNSIGNED does not wrap.",
              "Cast it to SIGNED first.")
          : rounded;
    }
    int kept = server.mariaDb() ? scale : Math.min(scale, type.scale());
    return to.decimal(term)
        .map(
            Type.decimal(type.digits() + 1, kept).withUnsigned(type.unsigned()),
            (BigDecimal value) ->
                Decimals.checked(value.setScale(Math.min(places, kept), mode).setScale(kept)));
  }

  private Term whole(Term term, RoundingMode mode, DoubleUnaryOperator real) {
    Type type = term.type();
    if (term.kind() == Kind.REAL) {
      return term.map(
          server.mariaDb() ? Type.real(0) : Type.DOUBLE,
          (Double value) -> real.applyAsDouble(value));
    }
    if (term.kind() == Kind.INTEGER) {
      return term.as(type);
    }
    Term rounded =
        term.map(
            Type.decimal(type.digits() + 1, 0).withUnsigned(type.unsigned()),
            (BigDecimal value) -> value.setScale(0, mode));
    return type.digits() > 17
        ? rounded
        : rounded.map(
            Type.integer(type.digits() + 1, type.unsigned()),
            (BigDecimal value) -> Integers.inRange(value, type.unsigned()));
  }

  private static Term absolute(Term term) {
    Type type = term.type();
    return switch (term.kind()) {
      case REAL -> term.map(type, (Double value) -> Math.abs(value));
      case DECIMAL -> term.map(type, (BigDecimal value) -> value.abs());
      default ->
          term.map(type, value -> Integers.inRange(Decimals.ofExact(value).abs(), type.unsigned()));
    };
  }
}
