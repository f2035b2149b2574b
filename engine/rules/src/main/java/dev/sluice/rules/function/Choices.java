package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.DateRules;
import dev.sluice.rules.time.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that give one of their arguments: CASE, IF, COALESCE, NULLIF, GREATEST and LEAST. */
final class Choices {
  private final Server server;
  private final Coercions to;
  private final Comparisons comparisons;

  Choices(Server server) {
    this.server = server;
    this.to = new Coercions(server);
    this.comparisons = new Comparisons(server);
  }

  void addTo(FunctionTable table) {
    table.add("IF", 3, 3, this::searched);
    table.add("CASE WHEN", 3, FunctionTable.MANY, this::searched);
    table.add("CASE x", 4, FunctionTable.MANY, this::simple);
    table.add("COALESCE", 1, FunctionTable.MANY, this::coalesce);
    table.add("IFNULL", 2, 2, this::coalesce);
    table.binary("NULLIF", this::nullIf);
    table.add("GREATEST", 2, FunctionTable.MANY, terms -> extreme(terms, 1));
    table.add("LEAST", 2, FunctionTable.MANY, terms -> extreme(terms, -1));
  }

  /** The arguments alternate between conditions and results, and end with ELSE. */
  private Term searched(List<Term> arguments) {
    return choose(whens(arguments).stream().map(to::condition).toList(), thens(arguments));
  }

  private Term simple(List<Term> arguments) {
    List<Term> rest = arguments.subList(1, arguments.size());
    List<Term> compared = new ArrayList<>(whens(rest));
    compared.add(0, arguments.get(0));
    return choose(comparisons.matches(compared), thens(rest));
  }

  private static List<Term> whens(List<Term> arguments) {
    return IntStream.range(0, arguments.size() / 2).mapToObj(i -> arguments.get(2 * i)).toList();
  }

  private static List<Term> thens(List<Term> arguments) {
    return IntStream.rangeClosed(0, arguments.size() / 2)
        .mapToObj(i -> arguments.get(Math.min(2 * i + 1, arguments.size() - 1)))
        .toList();
  }

  private Term choose(List<Term> conditions, List<Term> results) {
    Function<List<Term>, Term> build = terms -> pick(conditions, CommonType.convert(terms, server));
    Term choice = passingOn(build, results);
    if (server.mariaDb()) {
      return choice;
    }
    // When a choice is used as text or a number, MySQL converts the chosen result directly.
    if (choice.kind() == Kind.TEXT) {
      return results.stream().allMatch(Choices::isPlainText)
          ? choice
          : choice.refusing(
              Use.NUMBER,
              "A choice between text and other values is used as a number.",
              "Give its results one type, with CAST.");
    }
    if (!choice.kind().numeric()) {
      return choice;
    }
    Term printed = choice.reading(Use.TEXT, () -> pick(conditions, CommonType.texts(results, to)));
    return choice.kind() == Kind.REAL
        ? printed.reading(
            Use.DECIMAL, () -> build.apply(results.stream().map(to::decimal).toList()))
        : printed.reading(
            Use.RESULT, () -> build.apply(results.stream().map(Choices::shown).toList()));
  }

  private static Term shown(Term result) {
    if (result.isColumn(SqlType.BIT)) {
      throw new InvalidRule(
          "MySQL gives a chosen BIT column as bytes or as a number.",
          "Write x + 0 for its number.");
    }
    return Coercions.asPrinted(result.readAs(Use.RESULT));
  }

  private static boolean isPlainText(Term term) {
    return term.kind() == Kind.NULL
        || (term.kind() == Kind.TEXT
            && !term.hasReading(Use.NUMBER)
            && !term.hasReading(Use.DECIMAL));
  }

  /**
   * Builds a choice. When it is read as a date in some way, its results are read in that way too.
   */
  private Term passingOn(Function<List<Term>, Term> build, List<Term> given) {
    List<Term> results = withoutForbiddenDates(given);
    Term built = guarded(build.apply(results), results);
    boolean years =
        built.kind() == Kind.INTEGER
            && results.stream()
                .allMatch(
                    result -> result.kind() == Kind.NULL || result.hasReading(Use.BESIDE_SIGNED));
    Term choice = years ? built.reading(Use.BESIDE_SIGNED, () -> to.decimal(built)) : built;
    for (Use use : List.of(Use.DATE, Use.CALENDAR_DAY, Use.TIME_OF_DAY, Use.COMPARED)) {
      boolean dated = choice.kind().temporal() || use == Use.DATE;
      if (dated && results.stream().anyMatch(result -> result.hasReading(use))) {
        choice =
            choice.reading(
                use,
                () -> build.apply(results.stream().map(result -> result.readAs(use)).toList()));
      }
    }
    return choice;
  }

  /**
   * Fails on a column's date that the SQL mode forbids, since the servers turn it into NULL in some
   * uses only: MySQL for a TIMESTAMP, and MariaDB for any choice between dates.
   */
  private List<Term> withoutForbiddenDates(List<Term> results) {
    DateRules rules = DateRules.of(server).lenient();
    if (rules.takesZeros()) {
      return results;
    }
    boolean dated =
        results.stream().map(Term::kind).allMatch(kind -> kind.dated() || kind == Kind.NULL);
    Predicate<Term> erratic =
        term ->
            server.mariaDb()
                ? dated && term.source() != null
                : term.isColumn(SqlType.TIMESTAMP) && !rules.zero();
    return results.stream()
        .map(
            term ->
                erratic.test(term)
                    ? term.map(
                        term.type(),
                        (Moment value) -> rules.allows(value) ? value : value.regular())
                    : term)
        .toList();
  }

  /** Refuses the uses of a choice in which the servers are erratic. */
  private Term guarded(Term choice, List<Term> results) {
    if (choice.kind() == Kind.TIME && server.mariaDb()) {
      return choice.refusing(
          Use.NUMBER,
          "MariaDB may drop the sign of a chosen TIME that is used as a number.",
          "Use TIME_TO_SEC.");
    }
    if (choice.kind() == Kind.TEXT
        && server.mariaDb()
        && results.stream()
            .anyMatch(
                result ->
                    (result.kind() != Kind.TEXT && result.kind() != Kind.NULL)
                        || result.hasReading(Use.SPLICED))) {
      return choice.refusing(
          Use.SPLICED,
          "MariaDB may garble text that is put into a chosen date or number.",
          "Write CAST(x AS CHAR) for each result.");
    }
    if (choice.kind() == Kind.DATETIME
        && results.stream().anyMatch(result -> result.kind() == Kind.DATE)) {
      return choice.refusing(
          Use.NUMBER,
          "A choice between a DATE and a DATETIME is used as a number.",
          "Cast it to one of them first.");
    }
    if (choice.kind().numeric()
        && results.stream().anyMatch(result -> result.hasReading(Use.TEXT))) {
      return choice.refusing(
          Use.TEXT,
          "A choice between numbers that print in different ways is used as text.",
          "Cast it to DECIMAL or SIGNED first.");
    }
    return choice;
  }

  private static Term pick(List<Term> conditions, List<Term> results) {
    Evaluator[] tests = Term.codes(conditions);
    Evaluator[] values = Term.codes(results);
    return Term.computed(
        results.get(0).type(),
        Stream.concat(conditions.stream(), results.stream()).toList(),
        row -> {
          int chosen = 0;
          while (chosen < tests.length && !Term.TRUE.equals(tests[chosen].of(row))) {
            chosen++;
          }
          return values[chosen].of(row);
        });
  }

  private Term coalesce(List<Term> arguments) {
    return passingOn(terms -> firstKnown(CommonType.convert(terms, server)), wary(arguments));
  }

  /**
   * Where a calendar day is wanted, the servers may pass over a zero date as if it were NULL. In a
   * comparison, they do not take a NULL for a zero date here.
   */
  private List<Term> wary(List<Term> arguments) {
    return withoutForbiddenDates(arguments).stream()
        .map(
            term ->
                !term.kind().dated()
                    ? term
                    : term.reading(Use.COMPARED, () -> term.readAs(Use.TIME_OF_DAY))
                        .reading(
                            Use.CALENDAR_DAY,
                            () -> term.readAs(Use.CALENDAR_DAY).map(term.type(), Moment::regular)))
        .toList();
  }

  private static Term firstKnown(List<Term> results) {
    Evaluator[] values = Term.codes(results);
    return Term.computed(
        results.get(0).type(),
        results,
        row -> {
          Object value = null;
          for (int i = 0; i < values.length && value == null; i++) {
            value = values[i].of(row);
          }
          return value;
        });
  }

  private Term nullIf(Term value, Term other) {
    Term equal = comparisons.equal(value, other);
    Term nothing = Term.constant(Type.NULL, null);
    if (server.mariaDb()) {
      return choose(List.of(equal), List.of(nothing, value));
    }
    // MySQL's NULLIF turns a date into text. Used as a date again, only its leading number is read.
    Term result =
        value.kind().temporal()
            ? to.string(value)
                .refusing(
                    Use.NUMBER,
                    "NULLIF of a date is used as a number.",
                    "Write IF(a = b, NULL, a).")
            : value;
    return choose(List.of(equal), List.of(nothing, result))
        .refusing(
            Use.DATE,
            "MySQL misreads the result of NULLIF as a date.",
            "Write IF(a = b, NULL, a).");
  }

  private Term extreme(List<Term> arguments, int sign) {
    if (Stream.<Predicate<Kind>>of(Kind::numeric, Kind::dated, Kind.TIME::equals, Kind.TEXT::equals)
        .noneMatch(family -> arguments.stream().map(Term::kind).allMatch(family))) {
      throw new InvalidRule(
          "GREATEST and LEAST are given values of different kinds.",
          "Give them all numbers, all text or all dates, as in DATE '2024-01-31'.");
    }
    Term extreme =
        passingOn(
            terms -> outermost(CommonType.convert(terms, server), sign),
            wary(
                arguments.stream()
                    .map(term -> term.kind().dated() ? term.readAs(Use.COMPARED) : term)
                    .toList()));
    if (extreme.kind() == Kind.DECIMAL && server.mariaDb()) {
      return withoutConfusedSigns(extreme, arguments);
    }
    return extreme.kind() == Kind.TEXT
        ? extreme
            .refusing(
                Use.NUMBER,
                "GREATEST or LEAST of text is used as a number.",
                "Cast its arguments to numbers.")
            .refusing(
                Use.HASHED,
                "Inside a hash, MySQL makes GREATEST and LEAST heed case.",
                "Wrap the function in CONCAT().")
        : extreme;
  }

  /** Where an integer is wanted, MariaDB compares the arguments as signed integers. */
  private static Term withoutConfusedSigns(Term extreme, List<Term> arguments) {
    String cause = "MariaDB may confuse signed and large unsigned integers in GREATEST and LEAST.";
    String remedy = "Cast them to DECIMAL(20).";
    if (arguments.stream().allMatch(term -> term.kind() == Kind.INTEGER)) {
      throw new InvalidRule(cause, remedy);
    }
    return arguments.stream()
            .map(Term::type)
            .anyMatch(type -> type.unsigned() && type.digits() > 18)
        ? extreme.refusing(Use.INTEGER, cause, remedy)
        : extreme;
  }

  /** A date that the SQL mode forbids may win, lose, or make the result NULL. */
  private Term orderable(Term term) {
    if (!term.kind().dated()) {
      return term;
    }
    DateRules rules = DateRules.of(server);
    return term.map(term.type(), (Moment value) -> rules.allows(value) ? value : value.regular());
  }

  private Term outermost(List<Term> arguments, int sign) {
    Ordering ordering = Ordering.of(arguments.stream().map(this::orderable).toList(), server);
    // Equal texts can differ in case. MySQL's GREATEST takes the later, and the rest the earlier.
    int margin = sign > 0 && !server.mariaDb() ? 0 : 1;
    Evaluator[] values = Term.codes(ordering.terms());

    return Term.computed(
        ordering.terms().get(0).type(),
        ordering.terms(),
        row -> {
          Object best = values[0].of(row);
          for (int i = 1; i < values.length && best != null; i++) {
            Object next = values[i].of(row);
            if (next == null
                || sign * Integer.signum(ordering.order().compare(next, best)) >= margin) {
              best = next;
            }
          }
          return best;
        });
  }
}
