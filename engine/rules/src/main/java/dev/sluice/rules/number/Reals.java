package dev.sluice.rules.number;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and prints doubles. */
public final class Reals {
  /** The part of a text that the servers take as its number. */
  static final Pattern PREFIX =
      Pattern.compile("\\s*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)");

  private Reals() {}

  /** The number that a text starts with, or 0. */
  public static double parsePrefix(String text) {
    Matcher prefix = PREFIX.matcher(text);
    double value = prefix.lookingAt() ? Double.parseDouble(prefix.group(1)) : 0;
    return Math.max(-Double.MAX_VALUE, Math.min(value, Double.MAX_VALUE));
  }

  /** The fewest digits that read back as the value. Java 17 sometimes prints one more. */
  public static BigDecimal shortest(double value) {
    BigDecimal printed = BigDecimal.valueOf(value).stripTrailingZeros();
    if (printed.precision() < 15 && Math.abs(value) >= Double.MIN_NORMAL) {
      return printed;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (Double.parseDouble(rounded.toString()) == value) {
        return rounded.stripTrailingZeros();
      }
    }
  }

  public static String print(double value) {
    return value == 0 ? zero(value) : layOut(shortest(value));
  }

  /** MySQL keeps a double within 22 characters, and MariaDB drops the sign of zero. */
  public static String print(double value, boolean mariaDb) {
    String full = print(mariaDb ? value + 0.0 : value);
    if (mariaDb || full.length() <= 22) {
      return full;
    }
    String scientific = scientific(shortest(value));
    for (int digits = 16; scientific.length() > 22; digits--) {
      scientific =
          scientific(
              new BigDecimal(value)
                  .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                  .stripTrailingZeros());
    }
    return scientific;
  }

  /** A FLOAT prints six digits. */
  public static String printFloat(double value) {
    MathContext six = new MathContext(6, RoundingMode.HALF_EVEN);
    return value == 0 ? zero(value) : layOut(new BigDecimal(value).round(six).stripTrailingZeros());
  }

  public static String printFixed(double value, int scale, boolean mariaDb) {
    BigDecimal digits = shortest(value);
    BigDecimal rounded =
        (digits.scale() <= scale ? digits : new BigDecimal(value))
            .setScale(scale, RoundingMode.HALF_EVEN);
    boolean negative = value < 0 || (!mariaDb && 1 / value < 0);
    return (rounded.signum() == 0 && negative ? "-" : "") + rounded.toPlainString();
  }

  private static String zero(double value) {
    return 1 / value < 0 ? "-0" : "0";
  }

  private static String layOut(BigDecimal value) {
    int whole = value.precision() - value.scale();
    if (whole > -15 && (whole <= 15 || value.scale() > 0)) {
      return value.toPlainString();
    }
    return scientific(value);
  }

  private static String scientific(BigDecimal value) {
    int whole = value.precision() - value.scale();
    return value.scaleByPowerOfTen(1 - whole).toPlainString() + "e" + (whole - 1);
  }

  /** Doubles that print a fixed number of digits count as equal when they are this close. */
  public static double tolerance(int scale) {
    return 5 / Math.pow(10, scale + 1);
  }

  /** Orders as SQL does, with 0 equal to -0. */
  public static int compare(double left, double right) {
    return left < right ? -1 : left > right ? 1 : 0;
  }
}
