package dev.sluice.rules.function;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Reals;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The comparison operators, IN and BETWEEN. */
final class Comparisons {
  private final Server server;

  Comparisons(Server server) {
    this.server = server;
  }

  void addTo(FunctionTable table) {
    table.binary("=", this::equal);
    table.binary("<>", (a, b) -> compare(a, b, order -> order != 0));
    table.binary("<", (a, b) -> compare(a, b, order -> order < 0));
    table.binary("<=", (a, b) -> compare(a, b, order -> order <= 0));
    table.binary(">", (a, b) -> compare(a, b, order -> order > 0));
    table.binary(">=", (a, b) -> compare(a, b, order -> order >= 0));
    table.binary("<=>", this::same);
    table.add("x IN", 2, FunctionTable.MANY, this::in);
    table.add("x BETWEEN", 3, 3, this::between);
  }

  Term equal(Term left, Term right) {
    return compare(left, right, order -> order == 0);
  }

  /** Whether the first term equals each of the others, as CASE compares them. */
  List<Term> matches(List<Term> terms) {
    Ordering ordering = listed(terms);
    return IntStream.range(1, terms.size())
        .mapToObj(i -> test(ordering, i, order -> order == 0))
        .toList();
  }

  private Term compare(Term left, Term right, IntPredicate holds) {
    return test(pair(left, right), 1, holds);
  }

  private static Term test(Ordering ordering, int other, IntPredicate holds) {
    Comparator<Object> order = ordering.order();
    return Term.map(
        Type.BOOLEAN,
        ordering.terms().get(0),
        ordering.terms().get(other),
        (Object a, Object b) -> Term.truth(holds.test(order.compare(a, b))));
  }

  /** With two operands, the servers may compare numbers only to the digits that they print. */
  private Ordering pair(Term left, Term right) {
    Ordering ordering =
        Ordering.of(
            left.kind() == Kind.TEXT && right.kind() == Kind.TEXT
                ? unquoted(left, right)
                : List.of(left, right),
            server);
    Type first = ordering.terms().get(0).type();
    Type second = ordering.terms().get(1).type();
    int scale = Math.max(first.scale(), second.scale());
    if (first.kind() == Kind.REAL && scale < Type.FLOATING) {
      double tolerance = Reals.tolerance(scale);
      return new Ordering(
          ordering.terms(),
          (a, b) ->
              Math.abs((Double) a - (Double) b) < tolerance ? 0 : ordering.order().compare(a, b));
    }
    if (scale > 0 && first.kind().exact() && second.kind().exact() && server.mariaDb()) {
      return new Ordering(
          ordering.terms().stream().map(Coercions::asPrinted).toList(), ordering.order());
    }
    return ordering;
  }

  /** MariaDB unquotes a result of JSON_EXTRACT to compare it with text, but only on one side. */
  private static List<Term> unquoted(Term left, Term right) {
    return left.hasReading(Use.COMPARED)
        ? List.of(left.readAs(Use.COMPARED), right)
        : List.of(left, right.readAs(Use.COMPARED));
  }

  private Term same(Term left, Term right) {
    Ordering ordering = pair(left, right);
    Evaluator[] codes = Term.codes(ordering.terms());
    return Term.computed(
        Type.BOOLEAN,
        ordering.terms(),
        row -> {
          Object a = codes[0].of(row);
          Object b = codes[1].of(row);
          boolean known = a != null && b != null;
          return Term.truth(known ? ordering.order().compare(a, b) == 0 : Objects.equals(a, b));
        });
  }

  private Term between(List<Term> arguments) {
    Ordering ordering = Ordering.of(arguments, server);
    Evaluator[] codes = Term.codes(ordering.terms());
    Comparator<Object> order = ordering.order();
    return Term.computed(
        Type.BOOLEAN,
        ordering.terms(),
        row -> {
          Object value = codes[0].of(row);
          if (value == null) {
            return null;
          }
          Object low = codes[1].of(row);
          Object high = codes[2].of(row);
          if ((low != null && order.compare(value, low) < 0)
              || (high != null && order.compare(value, high) > 0)) {
            return Term.FALSE;
          }
          return low == null || high == null ? null : Term.TRUE;
        });
  }

  private Ordering listed(List<Term> terms) {
    Ordering ordering = Ordering.of(terms, server);
    if (ordering.terms().get(0).kind() == Kind.REAL
        && isFinerThanDouble(terms.get(0))
        && terms.stream().skip(1).anyMatch(Comparisons::isFinerThanDouble)) {
      throw new InvalidRule(
          "A list holds both long exact numbers and others, and may be compared in either way.",
          "Compare with = and OR.");
    }
    List<Term> integers =
        ordering.terms().stream().filter(term -> term.kind() == Kind.INTEGER).toList();
    boolean huge =
        integers.stream().anyMatch(term -> term.type().unsigned() && term.type().digits() > 18);
    boolean negative =
        integers.stream()
            .anyMatch(
                term ->
                    !term.type().unsigned() && !(term.value() instanceof Long value && value >= 0));
    if (huge && negative && !server.mariaDb()) {
      throw new InvalidRule(
          "MySQL may take a negative number in a list for a large unsigned one.",
          "Compare with = and OR.");
    }
    return ordering;
  }

  private static boolean isFinerThanDouble(Term term) {
    return term.kind().exact() && term.type().digits() + term.type().scale() > 15;
  }

  private Term in(List<Term> arguments) {
    if (arguments.size() == 2) {
      return equal(arguments.get(0), arguments.get(1));
    }
    Ordering ordering = listed(arguments);
    Set<Object> constants = new TreeSet<>(ordering.order());
    List<Term> tests = new ArrayList<>();
    for (int i = 1; i < arguments.size(); i++) {
      Object value = ordering.terms().get(i).value();
      if (value != null) {
        constants.add(value);
      } else {
        tests.add(test(ordering, i, order -> order == 0));
      }
    }
    tests.add(
        0,
        ordering.terms().get(0).map(Type.BOOLEAN, value -> Term.truth(constants.contains(value))));
    return tests.size() == 1 ? tests.get(0) : Logic.until(Term.TRUE, tests);
  }
}
