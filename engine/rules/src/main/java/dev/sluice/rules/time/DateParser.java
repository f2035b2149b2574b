package dev.sluice.rules.time;

import com.google.common.base.Ascii;
import dev.sluice.rules.InvalidRule;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A format of STR_TO_DATE or PARSE_DATE. */
public final class DateParser {
  private static final String DATE_SPECIFIERS = "YymcMbdeD";
  private static final String TIME_SPECIFIERS = "HkhIlisSfp";
  private static final List<String> DAY_SUFFIXES = List.of("st", "nd", "rd", "th");

  private final List<String> tokens;

  /** The function's name is for the messages that refuse a format. */
  public DateParser(String function, String format) {
    tokens =
        DatePrinter.TOKEN
            .matcher(DatePrinter.expand(format))
            .results()
            .map(token -> token.group())
            .toList();
    for (String token : tokens) {
      if (token.startsWith("%") && !has(List.of(token), DATE_SPECIFIERS + TIME_SPECIFIERS)) {
        throw new InvalidRule(
            function + " in a rule cannot read " + token + ".",
            "Use %Y %y %m %c %M %b %d %e %D %H %k %h %I %l %i %s %S %f %p %T %r.");
      }
    }
    if (!dated() && !timed()) {
      throw new InvalidRule(
          "The format of " + function + " reads nothing.", "Write it as '%Y-%m-%d'.");
    }
    if (!has(tokens, "YymcMb") && dated()) {
      throw new InvalidRule(
          "The format of " + function + " has a day but no month or year.", "Add them.");
    }
  }

  public boolean dated() {
    return has(tokens, DATE_SPECIFIERS);
  }

  /** Whether the format has a year, a month and a day. */
  public boolean readsWholeDate() {
    return has(tokens, "Yy") && has(tokens, "mcMb") && has(tokens, "deD");
  }

  public boolean timed() {
    return has(tokens, TIME_SPECIFIERS);
  }

  public int scale() {
    return has(tokens, "f") ? 6 : 0;
  }

  private static boolean has(List<String> tokens, String specifiers) {
    return tokens.stream()
        .anyMatch(
            token ->
                token.length() == 2
                    && token.charAt(0) == '%'
                    && specifiers.indexOf(token.charAt(1)) >= 0);
  }

  /**
   * The fields that a text gives, or null if it does not fit the format. The text may end before
   * the format does, and may go on after it.
   */
  public @Nullable Moment parse(String text) {
    Reading reading = new Reading(text);
    for (String token : tokens) {
      if (!reading.hasMore()) {
        break;
      }
      if (!reading.take(token)) {
        return null;
      }
    }
    return reading.moment();
  }

  /** The real date that a text spells with every part of the format and nothing more, or null. */
  public @Nullable Moment parseWhole(String text) {
    Reading reading = new Reading(text);
    for (String token : tokens) {
      if (!Reading.isSpace(token.charAt(0)) && !(reading.hasMore() && reading.take(token))) {
        return null;
      }
    }
    Moment moment = reading.hasMore() || reading.loose ? null : reading.moment();
    return moment != null && moment.inCalendar() ? moment : null;
  }

  private static final class Reading {
    private final String text;
    private int at;
    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int micros;
    private int afternoon;
    private boolean twelveHours;
    private boolean faulty;

    /** Whether a field has a sign, a year lacks digits, or a day lacks its English suffix. */
    private boolean loose;

    Reading(String text) {
      this.text = text;
    }

    boolean hasMore() {
      while (at < text.length() && isSpace(text.charAt(at))) {
        at++;
      }
      return at < text.length();
    }

    private static boolean isSpace(char c) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }

    boolean take(String token) {
      return token.charAt(0) == '%' ? field(token.charAt(1)) : literal(token);
    }

    private boolean literal(String token) {
      if (isSpace(token.charAt(0))) {
        return true;
      }
      at += token.length();
      return text.startsWith(token, at - token.length());
    }

    private boolean field(char specifier) {
      int start = at;
      loose |= text.charAt(at) == '+';
      switch (specifier) {
        case 'Y', 'y' -> {
          int width = specifier == 'Y' ? 4 : 2;
          year = number(width);
          loose |= at - start < width;
          year += at - start > 2 ? 0 : year < 70 ? 2000 : 1900;
        }
        case 'm', 'c' -> month = number(2);
        case 'M', 'b' -> month = monthNamed(specifier == 'b');
        case 'd', 'e', 'D' -> {
          day = number(2);
          if (specifier == 'D') {
            loose |=
                DAY_SUFFIXES.stream().noneMatch(end -> text.regionMatches(true, at, end, 0, 2));
            at += 2;
          }
        }
        case 'H', 'k', 'h', 'I', 'l' -> {
          hour = number(2);
          twelveHours |= specifier != 'H' && specifier != 'k';
        }
        case 'i' -> minute = number(2);
        case 's', 'S' -> second = number(2);
        case 'f' -> micros = number(6) * (int) Times.unit(at - start);
        default -> {
          afternoon = text.regionMatches(true, at, "PM", 0, 2) ? 12 : 0;
          faulty = !twelveHours || (afternoon == 0 && !text.regionMatches(true, at, "AM", 0, 2));
          at += 2;
        }
      }
      return !faulty;
    }

    private int number(int width) {
      int end = Math.min(at + width, text.length());
      boolean negative = text.charAt(at) == '-';
      at += negative || text.charAt(at) == '+' ? 1 : 0;
      int start = at;
      int value = 0;
      while (at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
        value = value * 10 + text.charAt(at++) - '0';
      }
      faulty = at == start || negative;
      return value;
    }

    /** A name may be cut short, as long as only one month starts that way. */
    private int monthNamed(boolean brief) {
      int start = at;
      while (at < text.length() && Character.isLetter(text.charAt(at))) {
        at++;
      }
      String word = Ascii.toUpperCase(text.substring(start, at));
      List<Month> months =
          Arrays.stream(Month.values())
              .filter(known -> known.name().startsWith(word) && !(brief && word.length() > 3))
              .toList();
      faulty = months.size() != 1;
      return faulty ? 0 : months.get(0).getValue();
    }

    @Nullable Moment moment() {
      if (month > 12
          || day > 31
          || hour > 23
          || minute > 59
          || second > 59
          || (twelveHours && (hour < 1 || hour > 12))) {
        return null;
      }
      long hours = twelveHours ? hour % 12 + afternoon : hour;
      return new Moment(
          year,
          month,
          day,
          hours * Times.HOUR + minute * Times.MINUTE + second * Times.SECOND + micros);
    }
  }
}
