package dev.sluice.rules.number;

import dev.sluice.rules.RuleFailure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Exact numbers as the servers carry them: in at most nine words of nine digits. */
public final class Decimals {
  private static final int WORD = 9;
  private static final int WORDS = 9;
  private static final BigDecimal HUGE = new BigDecimal("9".repeat(WORD * WORDS));

  private Decimals() {}

  public static BigDecimal ofExact(Object number) {
    if (number instanceof Long value) {
      return BigDecimal.valueOf(value);
    }
    return number instanceof BigInteger value ? new BigDecimal(value) : (BigDecimal) number;
  }

  public static BigDecimal ofReal(double value) {
    return bounded(Reals.shortest(value));
  }

  /** The number that a text starts with, or 0. */
  public static BigDecimal parsePrefix(String text) {
    Matcher prefix = Reals.PREFIX.matcher(text);
    if (!prefix.lookingAt()) {
      return BigDecimal.ZERO;
    }
    String number = prefix.group(1);
    if (number.length() > 72 || number.matches(".*[eE][-+]?\\d{5,}")) {
      throw tooLong();
    }
    return bounded(new BigDecimal(number));
  }

  private static BigDecimal bounded(BigDecimal value) {
    int whole = value.precision() - value.scale();
    if (value.signum() == 0 || whole < -WORD * WORDS) {
      return BigDecimal.ZERO;
    }
    if (whole > WORD * WORDS) {
      return value.signum() < 0 ? HUGE.negate() : HUGE;
    }
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  /** Seconds with a fraction, in as many digits as the server carries for a time. */
  public static BigDecimal ofSeconds(BigDecimal value, boolean mariaDb) {
    return value.setScale(value.stripTrailingZeros().scale() <= 0 ? 0 : mariaDb ? 6 : WORD);
  }

  /** A quotient, cut off at a whole number of words; it carries more digits than it prints. */
  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, int increment) {
    if (dividend.signum() == 0) {
      return BigDecimal.ZERO;
    }
    int carried = WORD * (words(dividend.scale()) + words(divisor.scale()));
    int wanted = WORD * words(dividend.scale() + divisor.scale() + increment);
    return checked(dividend.divide(divisor, Math.max(carried, wanted), RoundingMode.DOWN));
  }

  /** Null for a divisor of 0. */
  public static @Nullable BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      return null;
    }
    return dividend.signum() == 0
        ? BigDecimal.ZERO
        : dividend.remainder(divisor).setScale(Math.max(dividend.scale(), divisor.scale()));
  }

  /** Fails where the server would run out of words, and drop digits or raise an error. */
  public static BigDecimal checked(BigDecimal value) {
    if (words(value.precision() - value.scale()) + words(value.scale()) >= WORDS) {
      throw tooLong();
    }
    return value;
  }

  /** Orders two exact numbers. */
  public static int compare(Object left, Object right) {
    return left instanceof Long a && right instanceof Long b
        ? Long.compare(a, b)
        : ofExact(left).compareTo(ofExact(right));
  }

  private static int words(int digits) {
    return Math.max(0, (digits + WORD - 1) / WORD);
  }

  private static RuleFailure tooLong() {
    return new RuleFailure("A decimal number has more digits than the source can carry exactly.");
  }
}
