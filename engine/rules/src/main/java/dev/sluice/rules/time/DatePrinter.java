package dev.sluice.rules.time;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A format of DATE_FORMAT. */
public final class DatePrinter {
  static final Pattern TOKEN = Pattern.compile("(?s)%(.)|.");

  private final List<Function<Moment, @Nullable String>> parts = new ArrayList<>();
  private long length;

  public DatePrinter(String format) {
    Matcher token = TOKEN.matcher(expand(format));
    while (token.find()) {
      String specifier = token.group(1);
      String plain = specifier == null ? token.group() : specifier;
      Function<Moment, @Nullable String> field =
          specifier == null ? null : field(specifier.charAt(0));
      parts.add(field != null ? field : moment -> plain);
      length += field == null ? 1 : "MWf".contains(plain) ? 9 : 4;
    }
  }

  /** Writes out the two specifiers that stand for several. */
  static String expand(String format) {
    return TOKEN
        .matcher(format)
        .replaceAll(
            token ->
                switch (token.group()) {
                  case "%T" -> "%H:%i:%S";
                  case "%r" -> "%I:%i:%S %p";
                  default -> "$0";
                });
  }

  /** The most characters that it prints. */
  public long length() {
    return length;
  }

  /** Null where a name is wanted of a month or day that is 0. */
  public @Nullable String print(Moment moment) {
    StringBuilder text = new StringBuilder();
    for (Function<Moment, @Nullable String> part : parts) {
      String printed = part.apply(moment);
      if (printed == null) {
        return null;
      }
      text.append(printed);
    }
    return text.toString();
  }

  private static @Nullable Function<Moment, @Nullable String> field(char specifier) {
    return switch (specifier) {
      case 'Y' -> number(4, Moment::year);
      case 'y' -> number(2, moment -> moment.year() % 100);
      case 'm', 'c' -> number(specifier == 'm' ? 2 : 1, Moment::month);
      case 'd', 'e' -> number(specifier == 'd' ? 2 : 1, Moment::day);
      case 'H', 'k' -> number(specifier == 'H' ? 2 : 1, moment -> moment.micros() / Times.HOUR);
      case 'h', 'I', 'l' ->
          number(specifier == 'l' ? 1 : 2, moment -> (moment.micros() / Times.HOUR + 11) % 12 + 1);
      case 'i' -> number(2, moment -> moment.micros() / Times.MINUTE % 60);
      case 's', 'S' -> number(2, moment -> moment.micros() / Times.SECOND % 60);
      case 'f' -> number(6, moment -> moment.micros() % Times.SECOND);
      case 'p' -> moment -> moment.micros() < 12 * Times.HOUR ? "AM" : "PM";
      case 'D' -> moment -> moment.day() + suffix(moment.day());
      case 'M', 'b' ->
          moment -> moment.month() == 0 ? null : name(Month.of(moment.month()), specifier == 'b');
      case 'W', 'a' ->
          dated(moment -> name(DayOfWeek.of(moment.regular().weekday() + 1), specifier == 'a'));
      case 'w' -> dated(number(1, moment -> (moment.regular().weekday() + 1) % 7));
      case 'j' -> number(3, moment -> moment.regular().dayOfYear());
      case 'U', 'u', 'V', 'v' -> number(2, moment -> Weeks.week(moment, "UuVv".indexOf(specifier)));
      case 'X', 'x' -> number(4, moment -> Weeks.year(moment, specifier == 'X' ? 2 : 3));
      default -> null;
    };
  }

  private static Function<Moment, @Nullable String> dated(
      Function<Moment, @Nullable String> field) {
    return moment -> moment.year() == 0 && moment.month() == 0 ? null : field.apply(moment);
  }

  private static Function<Moment, @Nullable String> number(
      int width, ToLongFunction<Moment> field) {
    return moment -> Times.pad(new StringBuilder(), field.applyAsLong(moment), width).toString();
  }

  private static String name(Enum<?> constant, boolean brief) {
    String upper = brief ? constant.name().substring(0, 3) : constant.name();
    return upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT);
  }

  private static String suffix(int day) {
    return day / 10 == 1 || day % 10 > 3 ? "th" : List.of("th", "st", "nd", "rd").get(day % 10);
  }
}
