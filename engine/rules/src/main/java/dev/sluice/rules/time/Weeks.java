package dev.sluice.rules.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.WeekFields;

/** Week numbers, in the eight modes of WEEK. */
public final class Weeks {
  private Weeks() {}

  /** The week number. In some modes, days before the year's first week are in week 0. */
  public static int week(Moment moment, int mode) {
    return (mode & 2) == 0
        ? date(moment).get(fields(mode).weekOfYear())
        : date(moment).get(fields(mode).weekOfWeekBasedYear());
  }

  /** The year that the week belongs to. */
  public static int year(Moment moment, int mode) {
    return date(moment).get(fields(mode).weekBasedYear());
  }

  private static WeekFields fields(int mode) {
    boolean monday = (mode & 1) != 0;
    boolean fourDays = monday == ((mode & 4) == 0);
    return WeekFields.of(monday ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY, fourDays ? 4 : 7);
  }

  private static LocalDate date(Moment moment) {
    return LocalDate.ofEpochDay(moment.regular().epochDay());
  }
}
