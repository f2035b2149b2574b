package dev.sluice.rules.time;

import com.google.common.math.LongMath;
import dev.sluice.rules.RuleFailure;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** A date and a time of day. The month or day may be 0, and the day may be past the month's end. */
public record Moment(int year, int month, int day, long micros) implements Comparable<Moment> {
  public static final Moment ZERO = new Moment(0, 0, 0, 0);
  public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** Reads a DATE or DATETIME as the server prints it. */
  public static Moment ofPrinted(String text) {
    return new Moment(
        Integer.parseInt(text, 0, 4, 10),
        Integer.parseInt(text, 5, 7, 10),
        Integer.parseInt(text, 8, 10, 10),
        text.length() > 10 ? Times.ofPrinted(text, 11) : 0);
  }

  /** The moment this long after 1970 began, or null past the year 9999. */
  public static @Nullable Moment ofEpochMicros(long micros) {
    long day = Math.floorDiv(micros, Times.DAY);
    if (day < FIRST_DAY - 366 || day > LAST_DAY) {
      return null;
    }
    if (day < FIRST_DAY) {
      throw new RuleFailure(
          "A date falls in the year 0, where the source's calendar is irregular.");
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    return new Moment(
        date.getYear(),
        date.getMonthValue(),
        date.getDayOfMonth(),
        Math.floorMod(micros, Times.DAY));
  }

  /** Whether the year, month and day are all 0. */
  public boolean zero() {
    return year == 0 && month == 0 && day == 0;
  }

  /** Whether the month or the day is 0. */
  public boolean partial() {
    return month == 0 || day == 0;
  }

  /** Whether the day is past the end of a month. */
  public boolean impossible() {
    return month > 0 && day > daysIn(year, month);
  }

  /** Whether this is a real day, from the year 1 on. */
  public boolean inCalendar() {
    return year != 0 && !partial() && !impossible();
  }

  public static int daysIn(int year, int month) {
    return Month.of(month).length(year != 0 && Year.isLeap(year));
  }

  /**
   * Days since 1970-01-01, for a moment that is not partial. A day past the month's end runs into
   * the next month.
   */
  public long epochDay() {
    // The servers' year 0 has no leap day.
    int leapDay = year == 0 && month <= 2 ? 1 : 0;
    return LocalDate.of(year, month, 1).toEpochDay() + day - 1 + leapDay;
  }

  public long epochMicros() {
    return epochDay() * Times.DAY + micros;
  }

  public long epochSecond() {
    return Math.floorDiv(epochMicros(), Times.SECOND);
  }

  /** 0 for Monday. */
  public int weekday() {
    return Math.floorMod(epochDay() + 3, 7);
  }

  public int dayOfYear() {
    return (int) (epochDay() - new Moment(year, 1, 1, 0).epochDay()) + 1;
  }

  /** This moment, or null if it is partial. */
  public @Nullable Moment whole() {
    return partial() ? null : regular();
  }

  /** This moment, which must be a day of the calendar. */
  public Moment regular() {
    if (!inCalendar()) {
      throw new RuleFailure("A zero or impossible date has no place in the calendar.");
    }
    return this;
  }

  public Moment at(long timeOfDay) {
    return new Moment(year, month, day, timeOfDay);
  }

  public @Nullable Moment plusMicros(long amount) {
    return ofEpochMicros(LongMath.saturatedAdd(epochMicros(), amount));
  }

  /** The same day of another month, or that month's last. */
  public @Nullable Moment plusMonths(long amount) {
    long months = LongMath.saturatedAdd(year * 12L + month - 1, amount);
    if (months < 0 || months >= 120_000) {
      return null;
    }
    int newYear = (int) (months / 12);
    int newMonth = (int) (months % 12) + 1;
    return new Moment(newYear, newMonth, Math.min(day, daysIn(newYear, newMonth)), micros);
  }

  public String printDate() {
    StringBuilder text = new StringBuilder(10);
    Times.pad(text, year, 4).append('-');
    Times.pad(text, month, 2).append('-');
    return Times.pad(text, day, 2).toString();
  }

  public String print(int scale) {
    return printDate() + " " + Times.print(micros, scale);
  }

  @Override
  public int compareTo(Moment other) {
    int order = ((year - other.year) * 16 + month - other.month) * 32 + day - other.day;
    return order != 0 ? order : Long.compare(micros, other.micros);
  }
}
