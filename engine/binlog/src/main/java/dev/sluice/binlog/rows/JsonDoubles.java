package dev.sluice.binlog.rows;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;

/** Prints a double as MySQL does inside JSON: the fewest digits that read back as it. */
final class JsonDoubles {
  private static final int SAFE_DIGITS = 15;
  private static final int ENOUGH_DIGITS = 17;
  private static final long FRACTION_BITS = (1L << 52) - 1;

  private JsonDoubles() {}

  /** Empty for the few doubles whose shortest digits cannot be found by rounding. */
  static Optional<String> print(double value) {
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    return value == 0
        ? Optional.of(sign + "0.0")
        : shortest(Math.abs(value)).map(digits -> sign + format(digits.stripTrailingZeros()));
  }

  /** Java 17's own text always reads back, but at times with a digit to spare. */
  private static Optional<BigDecimal> shortest(double value) {
    if (value < Double.MIN_NORMAL) {
      return Optional.empty();
    }
    BigDecimal printed = BigDecimal.valueOf(value);
    if (printed.precision() <= SAFE_DIGITS) {
      return Optional.of(printed);
    }
    // The gap below a power of two is half the gap above, so the nearest digits may not be best.
    boolean powerOfTwo = (Double.doubleToRawLongBits(value) & FRACTION_BITS) == 0;
    BigDecimal exact = new BigDecimal(value);
    for (int digits = SAFE_DIGITS; digits <= ENOUGH_DIGITS - (powerOfTwo ? 1 : 0); digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (Double.parseDouble(rounded.toString()) == value) {
        return Optional.of(rounded);
      }
    }
    return Optional.empty();
  }

  private static String format(BigDecimal number) {
    int point = number.precision() - number.scale();
    if (point > -SAFE_DIGITS && (point <= SAFE_DIGITS || number.scale() > 0)) {
      return number.setScale(Math.max(1, number.scale())).toPlainString();
    }
    return number.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
  }
}
