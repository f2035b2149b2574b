package dev.sluice.rules.time;

import com.google.common.base.CharMatcher;
import dev.sluice.rules.RuleFailure;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates from text and integers, where no format is given. */
public final class DateReader {
  private static final Pattern SEPARATED =
      Pattern.compile(
          "(\\d{1,4})[-/._:,](\\d{1,4})[-/._:,](\\d{1,4})"
              + "(?:(?: +|T)(\\d\\d?)(?:[:.](\\d\\d?)(?:[:.](\\d\\d?)(?:\\.(\\d++))?)?)?)?");

  /** Words after a date, or after its seconds, which the servers ignore. */
  private static final Pattern REMARK = Pattern.compile("(?<=\\d) ?[A-SU-Za-z][A-Za-z ]{0,20}$");

  private static final Pattern PACKED =
      Pattern.compile(
          "(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d++))?)?");

  /** Text that has too few numbers at its start to be a date. */
  private static final Pattern HOPELESS =
      Pattern.compile(
          "(?s)(?:[^-+\\d].*)?|\\d{1,4}(?:\\p{Punct}\\d{1,4})?(?: ?[^\\d\\p{Punct}\\sT].*)?|\\D*");

  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f\013");

  private final DateRules rules;

  /** A date, whether a time was written with it, and with how many fraction digits. */
  public record Spelt(Moment moment, boolean timed, int scale) {}

  public DateReader(DateRules rules) {
    this.rules = rules;
  }

  /** The date that a text spells in a usual way, with nothing cut or rounded. */
  public @Nullable Spelt strictly(String text) {
    Matcher fields = fields(text);
    Moment moment = fields == null ? null : moment(fields);
    if (fields == null || moment == null) {
      return null;
    }
    int scale = fields.group(7) == null ? 0 : fields.group(7).length();
    return scale > 6 ? null : new Spelt(moment, fields.group(4) != null, scale);
  }

  /** The date that a text spells, or null where the server would give NULL. */
  public @Nullable Moment text(String given) {
    String text = SPACE.trimFrom(given);
    Matcher fields = fields(text);
    if (fields != null) {
      return moment(fields);
    }
    Matcher start = SEPARATED.matcher(REMARK.matcher(text).replaceFirst(""));
    if (start.matches() && (start.group(4) == null || start.group(6) != null)) {
      return moment(start);
    }
    if (HOPELESS.matcher(text).matches()) {
      return null;
    }
    throw unusual();
  }

  /** The date that an integer such as 20240131 spells, or null. */
  public @Nullable Moment number(Number given) {
    long number = given.longValue();
    if (number == 0) {
      return rules.zero() || (rules.partial() && !rules.mariaDb()) ? Moment.ZERO : null;
    }
    if (!(given instanceof Long) || number < 101 || number > 99_999_999_999_999L) {
      return null;
    }
    // Leading zeros are lost in a number, so the servers tell its form by its size.
    String digits = Long.toString(number);
    int width =
        digits.length() <= 6 ? 6 : digits.length() <= 8 ? 8 : digits.length() <= 12 ? 12 : 14;
    Moment moment = text("0".repeat(width - digits.length()) + digits);
    if (moment != null && (moment.partial() || moment.year() < 1000)) {
      throw unusual();
    }
    return moment;
  }

  private static @Nullable Matcher fields(String text) {
    Matcher fields = SEPARATED.matcher(text);
    return fields.matches() || fields.usePattern(PACKED).matches() ? fields : null;
  }

  private @Nullable Moment moment(Matcher fields) {
    int[] parts = new int[6];
    Arrays.setAll(
        parts, i -> fields.group(i + 1) == null ? 0 : Integer.parseInt(fields.group(i + 1)));
    if (parts[1] > 12 || parts[2] > 31 || parts[3] > 23 || parts[4] > 59 || parts[5] > 59) {
      return null;
    }
    String fraction = Objects.requireNonNullElse(fields.group(7), "");
    long micros =
        parts[3] * Times.HOUR
            + parts[4] * Times.MINUTE
            + parts[5] * Times.SECOND
            + Times.fraction(fraction);
    Moment moment = new Moment(parts[0], parts[1], parts[2], micros);
    if (moment.zero() && micros != 0) {
      throw unusual();
    }
    if (fields.group(1).length() == 2 && !moment.zero()) {
      moment = new Moment(parts[0] + (parts[0] < 70 ? 2000 : 1900), parts[1], parts[2], micros);
    }
    if (!rules.allows(moment)) {
      return null;
    }
    if (rules.rounds() && fraction.length() > 6 && fraction.charAt(6) >= '5') {
      return moment.partial() ? null : moment.plusMicros(1);
    }
    return moment;
  }

  private static RuleFailure unusual() {
    return new RuleFailure(
        "A value is used as a date but has an unusual form; read it with STR_TO_DATE.");
  }
}
