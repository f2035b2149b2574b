package dev.sluice.rules.function;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.DatePrinter;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import dev.sluice.rules.time.Weeks;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/** Functions that take a part of a date or a time, or print one. */
final class DateParts {
  private static final Map<String, ToLongFunction<Moment>> DATE_FIELDS =
      Map.of(
          "YEAR", Moment::year,
          "QUARTER", moment -> (moment.month() + 2) / 3,
          "MONTH", Moment::month,
          "DAY", Moment::day,
          "YEAR_MONTH", moment -> moment.year() * 100L + moment.month());
  private static final Map<String, LongUnaryOperator> TIME_FIELDS =
      Map.of(
          "HOUR", micros -> micros / Times.HOUR,
          "MINUTE", micros -> micros / Times.MINUTE % 60,
          "SECOND", micros -> micros / Times.SECOND % 60,
          "MICROSECOND", micros -> micros % Times.SECOND);

  private final Server server;
  private final DateCoercions dates;

  DateParts(Server server) {
    this.server = server;
    this.dates = new DateCoercions(server);
  }

  void addTo(FunctionTable table) {
    for (String unit :
        List.of("QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND")) {
      table.unary(unit, term -> part(unit, term));
    }
    table.unary("YEAR", term -> part("YEAR", term).as(Type.integer(4, !server.mariaDb())));
    table.unary("DAYOFMONTH", term -> part("DAY", term));
    table.binary("EXTRACT FROM", this::extract);
    table.unary("WEEKDAY", term -> calendar(term, Moment::weekday));
    table.unary("DAYOFWEEK", term -> calendar(term, moment -> (moment.weekday() + 1) % 7 + 1));
    table.unary("DAYOFYEAR", term -> calendar(term, Moment::dayOfYear));
    table.unary("TO_DAYS", term -> calendar(term, moment -> moment.epochDay() + 719_528));
    table.unary("WEEKOFYEAR", term -> calendar(term, moment -> Weeks.week(moment, 3)));
    table.add("WEEK", 1, 2, this::week);
    table.add("YEARWEEK", 1, 2, this::yearWeek);
    table.unary("MONTHNAME", term -> format(dates.moment(term), "%M", name()));
    table.unary(
        "DAYNAME",
        term ->
            format(dates.wholeMoment(term), "%W", name())
                .refusing(Use.NUMBER, "DAYNAME is used as a number.", "Use WEEKDAY."));
    table.binary("DATE_FORMAT", this::dateFormat);
  }

  /** MySQL does not know that a name is ASCII, and so may not mix it with legacy text. */
  private Type name() {
    return Type.text(
        0, new Collation(server.connectionCollation(), Collation.Claim.CONSTANT, server.mariaDb()));
  }

  private Term extract(Term unit, Term term) {
    String name = unit.required(String.class, "A unit");
    if (term.kind() == Kind.TIME) {
      throw new InvalidRule(
          "The servers differ on EXTRACT from a TIME.", "Use HOUR, MINUTE or SECOND.");
    }
    // EXTRACT reads a whole date even for a field of its time.
    return part(name, TIME_FIELDS.containsKey(name) ? term.as(term.type()) : term);
  }

  private Term part(String unit, Term term) {
    Type type = Type.integer(6, false);
    ToLongFunction<Moment> ofDate = DATE_FIELDS.get(unit);
    LongUnaryOperator ofTime = TIME_FIELDS.get(unit);
    if (ofDate != null) {
      return dates.moment(term).map(type, ofDate::applyAsLong);
    }
    if (ofTime == null) {
      throw new InvalidRule(
          "Rules cannot EXTRACT " + unit + ".", "Extract one field, or use DATE_FORMAT.");
    }
    return dates.time(term).map(type, (Long micros) -> ofTime.applyAsLong(Math.abs(micros)));
  }

  private Term calendar(Term term, ToLongFunction<Moment> field) {
    return dates.wholeMoment(term).map(Type.integer(7, false), field::applyAsLong);
  }

  private Term week(List<Term> arguments) {
    int mode =
        arguments.size() > 1
            ? mode(arguments.get(1))
            : Integer.parseInt(server.variable("default_week_format"));
    return calendar(arguments.get(0), moment -> Weeks.week(moment, mode));
  }

  private Term yearWeek(List<Term> arguments) {
    int mode = (arguments.size() > 1 ? mode(arguments.get(1)) : 0) | 2;
    return calendar(
        arguments.get(0), moment -> Weeks.year(moment, mode) * 100L + Weeks.week(moment, mode));
  }

  private static int mode(Term term) {
    return term.required(Long.class, "A week mode").intValue() & 7;
  }

  Term dateFormat(Term term, Term format) {
    String written = format.required(String.class, "A date format");
    Collation collation = format.type().collation();
    if (written.isEmpty() || collation.claim() != Collation.Claim.CONSTANT || collation.binary()) {
      throw new InvalidRule(
          "A date format must be plain text that is not empty.", "Write it as '%Y-%m-%d'.");
    }
    return format(dates.moment(term), written, format.type());
  }

  private Term format(Term moment, String format, Type type) {
    if (format.matches("(?s).*%[MbWa].*") && !server.variable("lc_time_names").equals("en_US")) {
      throw new InvalidRule(
          "The source's lc_time_names gives months and days names that rules do not have.",
          "Print numbers, or choose the names with CASE.");
    }
    DatePrinter printer = new DatePrinter(format);
    return moment.map(type.withLength(printer.length()), printer::print);
  }
}
