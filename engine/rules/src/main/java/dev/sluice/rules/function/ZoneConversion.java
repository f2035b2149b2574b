package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.Zone;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import java.util.List;

/** CONVERT_TZ. */
final class ZoneConversion {
  private final Server server;

  ZoneConversion(Server server) {
    this.server = server;
  }

  void addTo(FunctionTable table) {
    table.add("CONVERT_TZ", 3, 3, this::convert);
  }

  private Term convert(List<Term> arguments) {
    Zone from = zone(arguments.get(1));
    Zone to = zone(arguments.get(2));
    long last = server.lastUnixSecond();
    Term given = moment(arguments.get(0));
    return given.map(
        Type.of(Kind.DATETIME, given.type().scale()),
        (Moment moment) -> {
          long local = moment.epochSecond();
          long instant = from.instant(local);
          // The servers leave a time outside the range of Unix times as it is.
          if (instant < 1 || instant > last) {
            return moment;
          }
          if (!from.knows(instant) || !to.knows(instant)) {
            throw new RuleFailure("A time is converted in a zone whose offset then is not known.");
          }
          return moment.plusMicros((to.localTime(instant) - local) * Times.SECOND);
        });
  }

  /** The result has the argument's fraction digits, which for a text column are six. */
  private Term moment(Term term) {
    boolean plainColumn = term.source() != null && !term.isColumn(SqlType.ENUM, SqlType.SET);
    if (term.kind() == Kind.TEXT && !term.isConstant() && !plainColumn) {
      throw new InvalidRule(
          "CONVERT_TZ is given computed text, for which the source's fraction digits vary.",
          "Write CAST(x AS DATETIME) first.");
    }
    return new DateCoercions(server).wholeMoment(term);
  }

  private Zone zone(Term name) {
    return server.zone(name.required(String.class, "A time zone"));
  }
}
