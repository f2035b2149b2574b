package dev.sluice.rules.number;

import dev.sluice.core.value.Values;
import dev.sluice.rules.RuleFailure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ranges of BIGINT and BIGINT UNSIGNED. */
public final class Integers {
  private static final Pattern PREFIX = Pattern.compile("[ \\t]*+([-+]?)0*(\\d{1,21})");

  private Integers() {}

  public static Object inRange(long value, boolean unsigned) {
    if (unsigned && value < 0) {
      throw outOfRange(true);
    }
    return value;
  }

  /** A whole number, which must fit. */
  public static Object inRange(BigDecimal value, boolean unsigned) {
    BigInteger whole = value.toBigInteger();
    if (unsigned ? (whole.signum() < 0 || whole.bitLength() > 64) : whole.bitLength() > 63) {
      throw outOfRange(unsigned);
    }
    return Values.integer(whole);
  }

  /** The unsigned number that has these bits. */
  public static Object unsigned(long bits) {
    return bits >= 0 ? (Object) bits : BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(63);
  }

  /** The bits of the integer that a text starts with, or 0. One that is too long is cut to fit. */
  public static long parsePrefix(String text) {
    Matcher prefix = PREFIX.matcher(text);
    if (!prefix.lookingAt()) {
      return 0;
    }
    BigInteger value = new BigInteger(prefix.group(1) + prefix.group(2));
    if (value.signum() < 0) {
      return value.bitLength() > 63 ? Long.MIN_VALUE : value.longValue();
    }
    return value.bitLength() > 64 ? -1 : value.longValue();
  }

  private static RuleFailure outOfRange(boolean unsigned) {
    return new RuleFailure(
        "A result is out of the range of BIGINT" + (unsigned ? " UNSIGNED." : "."));
  }
}
