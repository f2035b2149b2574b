package dev.sluice.rules.time;

import com.google.common.math.LongMath;
import dev.sluice.rules.RuleFailure;

/** Values of TIME, as microseconds. */
public final class Times {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  private Times() {}

  /** Reads {@code [-]h:mm:ss[.fraction]}. */
  public static long ofPrinted(String text) {
    return text.charAt(0) == '-' ? -ofPrinted(text, 1) : ofPrinted(text, 0);
  }

  static long ofPrinted(String text, int from) {
    int colon = text.indexOf(':', from);
    return Integer.parseInt(text, from, colon, 10) * HOUR
        + Integer.parseInt(text, colon + 1, colon + 3, 10) * MINUTE
        + Integer.parseInt(text, colon + 4, colon + 6, 10) * SECOND
        + (text.length() > colon + 7 ? fraction(text.substring(colon + 7)) : 0);
  }

  /** The microseconds that the first six digits after a point stand for. */
  static long fraction(String digits) {
    return Long.parseLong(digits + "000000", 0, 6, 10);
  }

  /** The microseconds in the last digit of a value with this many fraction digits. */
  public static long unit(int scale) {
    return LongMath.pow(10, 6 - scale);
  }

  /** Fails past the largest TIME. */
  public static long inRange(long micros) {
    if (Math.abs(micros) >= 839 * HOUR) {
      throw new RuleFailure("A time is rounded past 838:59:59.");
    }
    return micros;
  }

  public static String print(long micros, int scale) {
    long size = Math.abs(micros);
    StringBuilder text = new StringBuilder(micros < 0 ? "-" : "");
    pad(text, size / HOUR, 2).append(':');
    pad(text, size / MINUTE % 60, 2).append(':');
    pad(text, size / SECOND % 60, 2);
    return (scale == 0 ? text : pad(text.append('.'), size % SECOND / unit(scale), scale))
        .toString();
  }

  static StringBuilder pad(StringBuilder text, long number, int width) {
    String digits = Long.toString(number);
    return text.append("0".repeat(Math.max(0, width - digits.length()))).append(digits);
  }
}
