package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.DateRules;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Three-valued logic. */
final class Logic {
  private final Server server;
  private final Coercions to;

  Logic(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add("x AND", 2, FunctionTable.MANY, terms -> until(Term.FALSE, conditions(terms)));
    table.add("x OR", 2, FunctionTable.MANY, terms -> until(Term.TRUE, conditions(terms)));
    table.binary(
        "x XOR",
        (a, b) ->
            Term.map(Type.BOOLEAN, to.condition(a), to.condition(b), (Long x, Long y) -> x ^ y));
    table.unary("!", this::not);
    table.unary("IS TRUE", term -> is(Term.TRUE, to.condition(term)));
    table.unary("IS FALSE", term -> is(Term.FALSE, to.condition(term)));
    table.unary("IS NULL,ISNULL", this::isNull);
  }

  private Term not(Term term) {
    Term negated =
        to.condition(term.readAs(Use.NEGATED)).map(Type.BOOLEAN, (Long value) -> 1 - value);
    if (term.kind() != Kind.DECIMAL && term.kind() != Kind.REAL) {
      return negated;
    }
    // MariaDB turns NOT NOT x into x <> 0, which looks only at the digits that x prints.
    return negated.reading(
        Use.NEGATED,
        () ->
            server.mariaDb() ? new Comparisons(server).equal(term, Literals.integer(0)) : negated);
  }

  private List<Term> conditions(List<Term> terms) {
    return terms.stream().map(to::condition).toList();
  }

  /** AND, which FALSE decides, or OR, which TRUE decides. */
  static Term until(Long deciding, List<Term> conditions) {
    Evaluator[] codes = Term.codes(conditions);
    Long otherwise = 1 - deciding;
    return Term.computed(
        Type.BOOLEAN,
        conditions,
        row -> {
          boolean unknown = false;
          for (Evaluator code : codes) {
            Object value = code.of(row);
            if (deciding.equals(value)) {
              return deciding;
            }
            unknown |= value == null;
          }
          return unknown ? null : otherwise;
        });
  }

  private Term isNull(Term term) {
    Term.Source source = term.source();
    if (source != null
        && !source.column().nullable()
        && term.isColumn(SqlType.DATE, SqlType.DATETIME)) {
      String name = source.column().name();
      throw new InvalidRule(
          name + " is NOT NULL, where IS NULL finds zero dates in WHERE but not in SELECT.",
          "Write YEAR(" + name + ") = 0 to find zero dates, or drop the test.");
    }
    if (source != null) {
      return is(null, source.stored());
    }
    // MariaDB may take a computed date that its SQL mode forbids for NULL.
    boolean checksDate =
        term.kind().dated() && server.mariaDb() && !DateRules.of(server).takesZeros();
    return is(null, checksDate ? term.readAs(Use.CALENDAR_DAY) : term);
  }

  private static Term is(@Nullable Long wanted, Term term) {
    Evaluator code = term.code();
    return Term.computed(
        Type.BOOLEAN, List.of(term), row -> Term.truth(Objects.equals(wanted, code.of(row))));
  }
}
