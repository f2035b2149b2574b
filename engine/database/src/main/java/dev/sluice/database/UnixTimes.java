package dev.sluice.database;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Locale;

/**
 * A TIMESTAMP as seconds since 1970, which mean the same in a session of any time zone, and in the
 * hour when clocks go back. The zero date is 0.
 */
final class UnixTimes {
  private static final String ZERO = "0000-00-00 00:00:00";
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private UnixTimes() {}

  /** Takes seconds with the column's fraction digits, as the server prints them. */
  static String toUtc(String seconds) {
    int point = seconds.contains(".") ? seconds.indexOf('.') : seconds.length();
    String whole =
        new BigDecimal(seconds).signum() == 0
            ? ZERO
            : SECONDS.format(
                LocalDateTime.ofEpochSecond(
                    Long.parseLong(seconds.substring(0, point)), 0, ZoneOffset.UTC));
    return whole + seconds.substring(point);
  }

  /** Gives 0 for text that is no time. */
  static BigDecimal fromUtc(String utc) {
    try {
      LocalDateTime time = LocalDateTime.parse(utc.replace(' ', 'T'));
      return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC))
          .add(BigDecimal.valueOf(time.get(ChronoField.MICRO_OF_SECOND), 6));
    } catch (DateTimeParseException e) {
      return BigDecimal.ZERO;
    }
  }
}
