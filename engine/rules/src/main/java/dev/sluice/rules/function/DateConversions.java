package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.ZoneOffsets;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.DateParser;
import dev.sluice.rules.time.DateRules;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** Makes dates and times from other values, and Unix times from dates. */
final class DateConversions {
  private final Server server;
  private final Coercions to;
  private final DateCoercions dates;

  DateConversions(Server server) {
    this.server = server;
    this.to = new Coercions(server);
    this.dates = new DateCoercions(server);
  }

  void addTo(FunctionTable table) {
    table.unary(
        "DATE,AS DATE",
        term -> dates.derived(term, DateRules.of(server), Type.DATE, moment -> moment.at(0)));
    table.add("AS DATETIME", 1, 2, this::dateTime);
    table.add("AS TIME", 1, 2, terms -> time(terms.get(0), scale(terms)));
    table.unary("TIME", term -> time(term, dates.time(term).type().scale()));
    table.unary("TIME_TO_SEC", this::seconds);
    table.binary("STR_TO_DATE", this::parse);
    table.unary("UNIX_TIMESTAMP", this::unixTime);
    table.add("FROM_UNIXTIME", 1, 2, this::fromUnixTime);
    table.add("CURDATE", 0, 0, none -> Term.constant(Type.DATE, Moment.ofPrinted(server.today())));
  }

  private static int scale(List<Term> arguments) {
    long scale = arguments.size() > 1 ? arguments.get(1).required(Long.class, "A precision") : 0;
    if (scale < 0 || scale > 6) {
      throw new InvalidRule("A time cannot have " + scale + " fraction digits.", "Use 0 to 6.");
    }
    return (int) scale;
  }

  /** Rounds or cuts a span of time, whichever the source does. */
  private LongUnaryOperator fitting(int scale) {
    long unit = Times.unit(scale);
    long half = DateRules.of(server).rounds() ? unit / 2 : 0;
    return micros -> Long.signum(micros) * ((Math.abs(micros) + half) / unit * unit);
  }

  private Term dateTime(List<Term> arguments) {
    int scale = scale(arguments);
    LongUnaryOperator fit = fitting(scale);
    return dates.derived(
        arguments.get(0),
        DateRules.of(server),
        Type.of(Kind.DATETIME, scale),
        moment -> {
          long micros = fit.applyAsLong(moment.micros());
          Moment fitted =
              micros < Times.DAY ? moment.at(micros) : moment.regular().at(0).plusMicros(micros);
          if (fitted == null) {
            throw new RuleFailure("A time is rounded past the year 9999.");
          }
          return fitted;
        });
  }

  private Term time(Term term, int scale) {
    return fitted(term, scale)
        .reading(
            Use.COMPARED,
            () -> fitted(term.kind().temporal() ? term.readAs(Use.COMPARED) : term, scale));
  }

  private Term fitted(Term term, int scale) {
    LongUnaryOperator fit = fitting(scale);
    boolean signsZero = !server.mariaDb();
    return dates
        .time(term)
        .map(
            Type.of(Kind.TIME, scale),
            (Long micros) -> {
              long fitted = fit.applyAsLong(micros);
              if (signsZero && micros < 0 && fitted == 0) {
                throw new RuleFailure("A time is rounded to -00:00:00.");
              }
              return Times.inRange(fitted);
            });
  }

  private Term seconds(Term term) {
    Term time = dates.time(term);
    int scale = server.mariaDb() ? time.type().scale() : 0;
    return time.map(
        Type.exact(scale > 0 ? Kind.DECIMAL : Kind.INTEGER, 7, scale, false),
        inSeconds(scale)::apply);
  }

  private LongFunction<Object> inSeconds(int scale) {
    boolean mariaDb = server.mariaDb();
    return micros ->
        scale == 0
            ? (Object) (micros / Times.SECOND)
            : Decimals.ofSeconds(BigDecimal.valueOf(micros, 6), mariaDb);
  }

  private Term parse(Term text, Term format) {
    DateParser parser =
        new DateParser("STR_TO_DATE", format.required(String.class, "A date format"));
    DateRules rules = DateRules.of(server);
    boolean takesImpossible = server.answers("STR_TO_DATE('2023-02-30', '%Y-%m-%d')");
    Kind kind = !parser.dated() ? Kind.TIME : parser.timed() ? Kind.DATETIME : Kind.DATE;
    return to.texts(List.of(text, format))
        .get(0)
        .map(
            Type.of(kind, parser.scale()),
            (String value) -> {
              Moment moment = parser.parse(value);
              if (moment == null) {
                return null;
              }
              return kind == Kind.TIME
                  ? (Object) moment.micros()
                  : rules.allowsParsed(moment, takesImpossible) ? moment : null;
            });
  }

  private Term unixTime(Term term) {
    int scale = term.type().scale();
    Type type = Type.exact(scale > 0 ? Kind.DECIMAL : Kind.INTEGER, 11, scale, false);
    LongFunction<Object> seconds = inSeconds(scale);
    Object outside = server.mariaDb() ? null : seconds.apply(0);
    Term.Source source = term.source();
    if (source != null && term.isColumn(SqlType.TIMESTAMP)) {
      return source
          .stored()
          .map(
              type,
              (String printed) -> {
                Moment utc = Moment.ofPrinted(printed);
                return seconds.apply(utc.zero() ? 0 : utc.epochMicros());
              });
    }
    ZoneOffsets zone = server.zone();
    if (!term.kind().dated() || !zone.fixed()) {
      throw new InvalidRule(
          "UNIX_TIMESTAMP takes a TIMESTAMP column, or a date where the source's zone has one offset.",
          "Use TIMESTAMPDIFF(SECOND, '1970-01-01', x) for seconds of local time.");
    }
    long first = server.mariaDb() ? 0 : Times.SECOND;
    long last = server.lastUnixSecond();
    return term.readAs(Use.CALENDAR_DAY)
        .map(
            type,
            (Moment moment) -> {
              if (moment.partial()) {
                return outside;
              }
              long micros = moment.regular().epochMicros() - zone.at(0) * Times.SECOND;
              return micros < first || micros / Times.SECOND > last
                  ? outside
                  : seconds.apply(micros);
            });
  }

  private Term fromUnixTime(List<Term> arguments) {
    Term seconds = arguments.get(0);
    if (!seconds.kind().exact()) {
      throw new InvalidRule(
          "FROM_UNIXTIME is not given an exact number.", "Write CAST(x AS SIGNED).");
    }
    int scale = Math.min(6, seconds.type().scale());
    ZoneOffsets zone = server.zone();
    BigDecimal end = BigDecimal.valueOf(server.lastUnixSecond() + 1);
    RoundingMode mode = DateRules.of(server).rounds() ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    Term moment =
        to.decimal(seconds)
            .map(
                Type.of(Kind.DATETIME, scale),
                (BigDecimal value) -> {
                  BigDecimal fitted = value.setScale(scale, mode);
                  if (value.signum() < 0 || fitted.compareTo(end) >= 0) {
                    return null;
                  }
                  return Moment.ofEpochMicros(
                      fitted.movePointRight(6).longValue()
                          + zone.at(fitted.longValue()) * Times.SECOND);
                });
    return arguments.size() == 1
        ? moment
        : new DateParts(server).dateFormat(moment, arguments.get(1));
  }
}
