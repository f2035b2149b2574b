package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.number.Reals;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.Weights;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Terms brought to the one kind in which the server compares them.
 *
 * @param terms the converted terms, in the order given
 * @param order compares their values
 */
record Ordering(List<Term> terms, Comparator<Object> order) {
  /** Orders the terms of one comparison. The first term is compared with each of the others. */
  static Ordering of(List<Term> given, Server server) {
    Coercions to = new Coercions(server);
    List<Term> known = given.stream().filter(term -> term.kind() != Kind.NULL).toList();
    if (known.stream().anyMatch(term -> term.kind() == Kind.JSON)) {
      return JsonOrder.of(given, to);
    }
    if (known.stream().anyMatch(Term::isUuidOrInet)) {
      throw new InvalidRule(
          "UUID and INET values are ordered in ways of their own.",
          "Compare CAST(x AS CHAR) with text as the source prints it.");
    }
    if (known.stream().anyMatch(term -> term.kind().temporal())) {
      return temporal(given, known, server);
    }
    if (known.stream().allMatch(term -> term.kind() == Kind.TEXT)) {
      List<Term> texts = to.comparableTexts(given);
      Weights weights = server.weights(texts.get(0).type().collation().name());
      return new Ordering(texts, (a, b) -> weights.compare((String) a, (String) b));
    }
    if (given.get(0).kind() == Kind.TEXT
        && known.stream().skip(1).anyMatch(term -> term.kind() == Kind.TEXT)) {
      throw mixed("Text is compared with both text and numbers.");
    }
    return numeric(given, known, server);
  }

  private static Ordering numeric(List<Term> given, List<Term> known, Server server) {
    Coercions to = new Coercions(server);
    if (known.stream().anyMatch(term -> term.isColumn(SqlType.YEAR))
        && !known.stream().allMatch(Ordering::plainYear)) {
      throw new InvalidRule(
          "The source reads what is compared with a YEAR as a year, so that 24 may mean 2024.",
          "Compare it with a four-digit year, or write x + 0 for its number.");
    }
    if (known.stream().anyMatch(term -> term.isColumn(SqlType.BIT))
        && known.stream().anyMatch(term -> term.readAs(Use.NUMBER).kind() == Kind.TEXT)) {
      throw mixed("A BIT column is compared with text.");
    }
    boolean exact = known.stream().allMatch(term -> term.kind().exact());
    boolean integerColumn =
        known.stream().anyMatch(term -> term.source() != null && term.kind() == Kind.INTEGER);
    List<Term> terms =
        given.stream()
            .map(term -> term.readAs(Use.BESIDE_NUMBER))
            .map(term -> term.readAs(exact ? Use.COMPARED : Use.NUMBER))
            .map(term -> integerColumn ? spelledInteger(term) : term)
            .toList();
    if (terms.stream().allMatch(term -> term.kind().exact() || term.kind() == Kind.NULL)) {
      return new Ordering(terms, Decimals::compare);
    }
    if (terms.stream().anyMatch(term -> term.kind() == Kind.TEXT)
        && terms.stream().anyMatch(term -> term.isConstant() && term.type().digits() > 15)
        && given.size() > 2) {
      throw mixed("A list holds both a long integer and text that is no integer.");
    }
    if (terms.stream()
            .anyMatch(term -> term.kind() == Kind.REAL && term.type().scale() < Type.FLOATING)
        && given.stream()
            .anyMatch(
                term -> term.kind() == Kind.TEXT && term.source() == null && !term.isConstant())
        && server.mariaDb()) {
      throw mixed(
          "Computed text is compared with a rounded DOUBLE, where MariaDB may ignore its fraction.");
    }
    if (comparesTextAsDecimal(terms, server)) {
      return new Ordering(terms.stream().map(to::decimal).toList(), Decimals::compare);
    }
    return new Ordering(
        terms.stream().map(to::real).toList(), (a, b) -> Reals.compare((Double) a, (Double) b));
  }

  /** The servers compare text with a number as DOUBLE, except in these two cases. */
  private static boolean comparesTextAsDecimal(List<Term> terms, Server server) {
    boolean constantText =
        terms.size() == 2
            && terms.stream().anyMatch(term -> term.kind() == Kind.DECIMAL && !term.isConstant())
            && terms.stream().anyMatch(term -> term.kind() == Kind.TEXT && term.isConstant());
    return constantText
        || (server.mariaDb()
            && terms.stream()
                .noneMatch(term -> term.kind() == Kind.REAL || term.kind() == Kind.DECIMAL));
  }

  private static boolean plainYear(Term term) {
    return term.isColumn(SqlType.YEAR)
        || Term.FALSE.equals(term.value())
        || String.valueOf(term.value()).matches("19(?!00)\\d\\d|20\\d\\d");
  }

  /** An integer column is compared exactly with a constant that spells an integer. */
  private static Term spelledInteger(Term term) {
    return term.value() instanceof String text && text.matches("-?\\d{1,19}")
        ? Literals.number(text)
        : term;
  }

  private static Ordering temporal(List<Term> given, List<Term> known, Server server) {
    if (known.stream().allMatch(term -> term.isColumn(SqlType.TIMESTAMP)) && server.mariaDb()) {
      // MariaDB compares instants, which matters in the hour that a change of clocks repeats.
      return new Ordering(
          given.stream()
              .map(
                  term ->
                      term.source() == null
                          ? term
                          : term.source().stored().map(term.type(), Moment::ofPrinted))
              .toList(),
          (a, b) -> ((Moment) a).compareTo((Moment) b));
    }
    boolean times = known.stream().anyMatch(term -> term.kind() == Kind.TIME);
    if (!given.get(0).kind().temporal()
        && known.stream().filter(term -> !term.kind().temporal()).count() > 1) {
      throw mixed("A value is compared with both dates and other values.");
    }
    if (times
        && !server.mariaDb()
        && known.stream().anyMatch(term -> term.kind() == Kind.TEXT)
        && known.stream().noneMatch(term -> term.isColumn(SqlType.TIME))) {
      throw new InvalidRule(
          "MySQL compares a computed TIME with text letter by letter.",
          "Write the constant as TIME '12:30:00'.");
    }
    DateCoercions dates = new DateCoercions(server);
    List<Term> terms = new ArrayList<>();
    for (Term term : given) {
      Object value = term.value();
      if (term.kind() == Kind.NULL || (times ? term.kind() == Kind.TIME : term.kind().dated())) {
        terms.add(term.readAs(Use.COMPARED));
      } else if (term.kind() == Kind.TEXT && value instanceof String text) {
        terms.add(times ? DateCoercions.constantTime(text) : dates.constantMoment(text));
      } else if (!times
          && Term.FALSE.equals(value)
          && term.kind() == Kind.INTEGER
          && given.size() == 2) {
        terms.add(Term.constant(Type.DATE, Moment.ZERO));
      } else if (!times
          && term.kind() == Kind.INTEGER
          && value instanceof Long number
          && given.size() == 2
          && number.toString().matches("\\d{8}|\\d{14}")
          && known.stream().anyMatch(other -> other.source() != null)) {
        terms.add(dates.constantMoment(number.toString()));
      } else {
        throw new InvalidRule(
            "A date or time is compared with a value of type "
                + term.kind()
                + " that may not be one.",
            "Write constants in quotes, as '2024-01-31', and convert columns with CAST or STR_TO_DATE.");
      }
    }
    return new Ordering(
        terms, times ? Decimals::compare : (a, b) -> ((Moment) a).compareTo((Moment) b));
  }

  private static InvalidRule mixed(String cause) {
    return new InvalidRule(cause, "Give the values one type, with quotes or with CAST.");
  }
}
