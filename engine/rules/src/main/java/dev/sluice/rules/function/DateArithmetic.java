package dev.sluice.rules.function;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.time.DateRules;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** Shifts dates by intervals, and measures between them. */
final class DateArithmetic {
  private static final Map<String, Long> MONTHS = Map.of("MONTH", 1L, "QUARTER", 3L, "YEAR", 12L);
  private static final Map<String, Long> MICROS =
      Map.of(
          "MICROSECOND", 1L,
          "SECOND", Times.SECOND,
          "MINUTE", Times.MINUTE,
          "HOUR", Times.HOUR,
          "DAY", Times.DAY,
          "WEEK", 7 * Times.DAY);

  private final Server server;
  private final Coercions to;
  private final DateCoercions dates;

  DateArithmetic(Server server) {
    this.server = server;
    this.to = new Coercions(server);
    this.dates = new DateCoercions(server);
  }

  void addTo(FunctionTable table) {
    table.add(
        "+ INTERVAL", 3, 3, terms -> shift(terms.get(0), terms.get(1), unit(terms.get(2)), 1));
    table.add(
        "- INTERVAL", 3, 3, terms -> shift(terms.get(0), terms.get(1), unit(terms.get(2)), -1));
    table.add(
        "TIMESTAMPADD", 3, 3, terms -> shift(terms.get(2), terms.get(1), unit(terms.get(0)), 1));
    table.binary("ADDDATE", (date, days) -> shift(date, days, "DAY", 1));
    table.binary("SUBDATE", (date, days) -> shift(date, days, "DAY", -1));
    table.binary(
        "DATEDIFF", (end, start) -> between(start, end, 7, (a, b) -> b.epochDay() - a.epochDay()));
    table.add("TIMESTAMPDIFF", 3, 3, this::difference);
    table.unary("LAST_DAY", this::lastDay);
  }

  private static String unit(Term term) {
    String unit = term.required(String.class, "A unit").toUpperCase(Locale.ROOT);
    if (!MONTHS.containsKey(unit) && !MICROS.containsKey(unit)) {
      throw new InvalidRule(
          "Rules have no interval unit " + unit + ".",
          "Use one of MICROSECOND, SECOND, MINUTE, HOUR, DAY, WEEK, MONTH, QUARTER and YEAR at a time.");
    }
    return unit;
  }

  private Term shift(Term date, Term amount, String unit, int sign) {
    if (!date.kind().dated()) {
      throw new InvalidRule(
          "An interval is added to a value of type "
              + date.kind()
              + ", so the result's type would vary.",
          "Write CAST(x AS DATE) or CAST(x AS DATETIME) first.");
    }
    boolean months = MONTHS.containsKey(unit);
    long size = sign * requireNonNull((months ? MONTHS : MICROS).get(unit));
    Type type =
        months || Math.abs(size) >= Times.DAY
            ? date.type()
            : Type.of(
                Kind.DATETIME,
                unit.equals("MICROSECOND") || (unit.equals("SECOND") && amount.kind() == Kind.TEXT)
                    ? 6
                    : date.type().scale());
    return Term.map(
        type,
        dates.wholeMoment(date),
        to.whole(amount.value() instanceof String ? to.count(amount) : amount),
        (Moment moment, Number count) -> {
          long total = LongMath.saturatedMultiply(count.longValue(), size);

          if (!(count instanceof Long) || (months && Math.abs(count.doubleValue()) > 1e8)) {
            throw new RuleFailure("An interval is so long that the source may wrap it round.");
          }
          return months ? moment.plusMonths(total) : moment.plusMicros(total);
        });
  }

  private Term between(Term start, Term end, int digits, ToLongBiFunction<Moment, Moment> measure) {
    return Term.map(
        Type.integer(digits, false),
        dates.wholeMoment(start),
        dates.wholeMoment(end),
        measure::applyAsLong);
  }

  private Term difference(List<Term> arguments) {
    String unit = unit(arguments.get(0));
    boolean months = MONTHS.containsKey(unit);
    long size = requireNonNull((months ? MONTHS : MICROS).get(unit));
    return between(
        arguments.get(1),
        arguments.get(2),
        size >= Times.HOUR || months ? 8 : 18,
        (a, b) -> (months ? wholeMonths(a, b) : b.epochMicros() - a.epochMicros()) / size);
  }

  private static long wholeMonths(Moment start, Moment end) {
    if (start.epochMicros() > end.epochMicros()) {
      return -wholeMonths(end, start);
    }
    boolean early =
        end.day() < start.day() || (end.day() == start.day() && end.micros() < start.micros());
    return (end.year() - start.year()) * 12L + end.month() - start.month() - (early ? 1 : 0);
  }

  private Term lastDay(Term term) {
    return dates.derived(
        term,
        DateRules.of(server).forFields(),
        Type.DATE,
        moment -> {
          if (moment.month() == 0) {
            return null;
          }
          // With a day of 0, the servers' answer depends on what the result is used for.
          int year = (moment.day() == 0 ? moment.regular() : moment).year();
          return new Moment(year, moment.month(), Moment.daysIn(year, moment.month()), 0);
        });
  }
}
