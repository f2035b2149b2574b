package dev.sluice.rules.term;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.time.DateReader;
import dev.sluice.rules.time.DateRules;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts a term to the date or time that a function wants, as the server does implicitly. */
public final class DateCoercions {
  private final Server server;

  public DateCoercions(Server server) {
    this.server = server;
  }

  /** A DATE or DATETIME. Text that is no date gives NULL. */
  public Term moment(Term term) {
    return moment(term, DateRules.of(server).forFields());
  }

  /** As {@link #moment(Term)}, with text read under these rules. */
  public Term moment(Term given, DateRules rules) {
    Term term = given.readAs(Use.DATE);
    if (term.kind().dated()) {
      return term;
    }
    if (term.kind() == Kind.NULL) {
      return term.as(Type.of(Kind.DATETIME, 0));
    }
    if (term.kind() == Kind.TEXT && term.value() instanceof String text) {
      return constantMoment(text);
    }
    if (term.kind() == Kind.TEXT || (term.kind() == Kind.INTEGER && !term.isColumn(SqlType.BIT))) {
      DateReader reader = new DateReader(rules);
      return term.kind() == Kind.TEXT
          ? new Coercions(server).text(term).map(Type.of(Kind.DATETIME, 6), reader::text)
          : term.map(Type.of(Kind.DATETIME, 0), reader::number);
    }
    throw new InvalidRule(
        "A value of type " + term.kind() + " is used as a date.",
        "Use a date, or text or an integer that spells one. A TIME alone would take today's date.");
  }

  /**
   * A date computed from another. The way that the result is used decides how the servers read the
   * input.
   */
  public Term derived(
      Term term, DateRules rules, Type type, Function<Moment, @Nullable Object> step) {
    // MariaDB applies the SQL mode to any stored zero, and MySQL only to that of a TIMESTAMP.
    boolean checksZeros = rules.mariaDb() || term.isColumn(SqlType.TIMESTAMP);
    DateRules zeros = rules.lenient();
    Function<Moment, @Nullable Object> checked =
        value -> checksZeros && !zeros.allows(value) ? null : step.apply(value);
    boolean wantsDay = rules.mariaDb() && !rules.takesZeros();
    Term plain =
        moment(wantsDay ? term.readAs(Use.CALENDAR_DAY) : term, rules)
            .map(type, checked)
            .reading(
                Use.CALENDAR_DAY,
                () -> moment(term.readAs(Use.CALENDAR_DAY), rules).map(type, checked));
    if (!rules.mariaDb()) {
      return plain;
    }
    UnaryOperator<Term> lenient = source -> moment(source, rules.lenient());
    return plain
        .reading(
            Use.TIME_OF_DAY, () -> lenient.apply(term.readAs(Use.TIME_OF_DAY)).map(type, checked))
        .reading(
            Use.COMPARED,
            () -> {
              if (term.kind().dated()) {
                return term.hasReading(Use.COMPARED)
                    ? term.readAs(Use.COMPARED).map(type, step)
                    : plain;
              }
              return orZero(term, lenient.apply(term)).map(type, step);
            });
  }

  /** In a comparison, MariaDB takes what is no date for the zero date. */
  private static Term orZero(Term written, Term moment) {
    return Term.computed(
        moment.type(),
        List.of(written, moment),
        row -> {
          Object value = moment.code().of(row);
          return value == null && written.code().of(row) != null ? Moment.ZERO : value;
        });
  }

  /** As {@link #moment(Term)}, with NULL where the month or the day is 0. */
  public Term wholeMoment(Term term) {
    Term moment = moment(term.readAs(Use.DATE).readAs(Use.CALENDAR_DAY));
    return moment.map(moment.type(), Moment::whole);
  }

  /** A TIME, which of a date is its time of day. */
  public Term time(Term term) {
    if (term.kind() == Kind.TIME) {
      return term;
    }
    if (term.kind().dated()) {
      return term.readAs(Use.TIME_OF_DAY)
          .map(Type.of(Kind.TIME, term.type().scale()), Moment::micros);
    }
    if (term.kind() == Kind.TEXT && term.value() instanceof String text) {
      return constantTime(text);
    }
    throw new InvalidRule(
        "A value of type " + term.kind() + " is used as a time.",
        "Read it with STR_TO_DATE or CAST(x AS DATETIME) first.");
  }

  /** A constant that must spell a date. */
  public Term constantMoment(String text) {
    DateReader.Spelt spelt = new DateReader(DateRules.of(server)).strictly(text);
    if (spelt == null) {
      throw new InvalidRule(
          "'" + text + "' is not a date that the source accepts.",
          "Write it as '2024-01-31' or '2024-01-31 12:00:00'. Find zero dates with YEAR(x) = 0.");
    }
    return Term.constant(
        spelt.timed() ? Type.of(Kind.DATETIME, spelt.scale()) : Type.DATE, spelt.moment());
  }

  /** A constant that must spell a time. */
  public static Term constantTime(String text) {
    if (!text.matches("-?([0-7]?\\d?\\d):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?")) {
      throw new InvalidRule("'" + text + "' is not a time.", "Write it as '12:30:00'.");
    }
    int point = text.indexOf('.');
    String full = text.indexOf(':') == text.lastIndexOf(':') ? text + ":00" : text;
    return Term.constant(
        Type.of(Kind.TIME, point < 0 ? 0 : text.length() - point - 1), Times.ofPrinted(full));
  }

  /** A DATE, DATETIME or TIME as the server prints it. */
  public static String print(Object value, Type type) {
    if (value instanceof Moment moment) {
      return type.kind() == Kind.DATE ? moment.printDate() : moment.print(type.scale());
    }
    return Times.print((Long) value, type.scale());
  }
}
