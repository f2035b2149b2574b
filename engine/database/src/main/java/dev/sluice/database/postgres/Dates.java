package dev.sluice.database.postgres;

import java.time.LocalDate;
import java.time.YearMonth;

/** MySQL's dates, of which some are in no calendar. Each is text that starts with yyyy-MM-dd. */
final class Dates {
  private Dates() {}

  static boolean exists(String date) {
    int year = Integer.parseInt(date, 0, 4, 10);
    int month = Integer.parseInt(date, 5, 7, 10);
    int day = Integer.parseInt(date, 8, 10, 10);
    return year > 0
        && month > 0
        && month <= 12
        && day > 0
        && day <= YearMonth.of(year, month).lengthOfMonth();
  }

  /** For one that does not exist: the first day that MySQL sorts after it. */
  static String dayAfter(String date) {
    int year = Integer.parseInt(date, 0, 4, 10);
    int month = Integer.parseInt(date, 5, 7, 10);
    int day = Integer.parseInt(date, 8, 10, 10);
    LocalDate newYear = LocalDate.of(Math.max(1, year), 1, 1);
    LocalDate next =
        year == 0 || month == 0
            ? newYear
            : newYear.plusMonths(Math.min(12, day == 0 ? month - 1 : month));
    return next.toString().replace("+", "");
  }
}
