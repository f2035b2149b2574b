package dev.sluice.rules.time;

import dev.sluice.rules.server.Server;
import java.util.Set;

/**
 * What the source's flavour and SQL mode allow of a date.
 *
 * @param mariaDb whether the source is MariaDB
 * @param zero whether 0000-00-00 is a date
 * @param partial whether a month or day may be 0
 * @param impossible whether 30 February is a date
 * @param rounds whether surplus fraction digits are rounded, not cut
 */
public record DateRules(
    boolean mariaDb, boolean zero, boolean partial, boolean impossible, boolean rounds) {
  public static DateRules of(Server server) {
    Set<String> modes = server.modes();
    return new DateRules(
        server.mariaDb(),
        !modes.contains("NO_ZERO_DATE"),
        !modes.contains("NO_ZERO_IN_DATE"),
        modes.contains("ALLOW_INVALID_DATES"),
        server.mariaDb()
            ? modes.contains("TIME_ROUND_FRACTIONAL")
            : !modes.contains("TIME_TRUNCATE_FRACTIONAL"));
  }

  /** A function that takes a date's fields may see a month or day of 0. */
  public DateRules forFields() {
    return new DateRules(mariaDb, zero || mariaDb, true, impossible, rounds);
  }

  /** These rules, with 30 February allowed. */
  public DateRules lenient() {
    return new DateRules(mariaDb, zero, partial, true, rounds);
  }

  /** As {@link #allows}, for what STR_TO_DATE has read. Some releases take 30 February there. */
  public boolean allowsParsed(Moment moment, boolean takesImpossible) {
    if (mariaDb) {
      return moment.impossible() || allows(moment);
    }
    return (takesImpossible ? lenient() : this).allows(moment)
        && (zero || (moment.year() > 0 && !moment.partial()));
  }

  public boolean takesZeros() {
    return zero && partial;
  }

  public boolean allows(Moment moment) {
    if (moment.zero()) {
      return zero;
    }
    return (partial || !moment.partial()) && (impossible || !moment.impossible());
  }
}
