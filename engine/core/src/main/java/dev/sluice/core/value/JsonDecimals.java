package dev.sluice.core.value;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the numbers in JSON text that a double would round. MySQL holds such a number as a DECIMAL
 * and prints it in full, but reads it back from text as a double.
 */
public final class JsonDecimals {
  private static final int SAFE_DIGITS = 15;
  private static final Pattern LONG_NUMBER = Pattern.compile("[\\d.]{16}");
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|-?\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d{1,4})?|[\\[\\]{},]");

  private JsonDecimals() {}

  /** Each such number, by its JSON path. */
  public static Map<String, BigDecimal> in(String json) {
    if (!LONG_NUMBER.matcher(json).find()) {
      return Map.of();
    }
    Map<String, BigDecimal> found = new LinkedHashMap<>();
    Deque<Step> path = new ArrayDeque<>();
    for (Matcher token = TOKEN.matcher(json); token.find(); ) {
      Step last = path.peekLast();
      switch (json.charAt(token.start())) {
        case '{' -> path.add(new Step(true));
        case '[' -> path.add(new Step(false));
        case '}', ']' -> path.pollLast();
        case ',' -> {
          if (last != null) {
            last.key = "";
            last.index++;
          }
        }
        case '"' -> {
          if (last != null && last.key.isEmpty()) {
            last.key = token.group();
          }
        }
        default -> {
          if (isRounded(token.group())) {
            found.put(
                path.stream().map(Step::toString).collect(joining("", "$", "")),
                new BigDecimal(token.group()));
          }
        }
      }
    }
    return found;
  }

  /** Whether MySQL's DECIMAL holds the number. */
  public static boolean isDecimal(BigDecimal number) {
    return number.scale() <= 30 && number.precision() - Math.min(0, number.scale()) <= 65;
  }

  private static boolean isRounded(String text) {
    if (text.length() <= SAFE_DIGITS || Longs.tryParse(text) != null) {
      return false;
    }
    BigDecimal number = new BigDecimal(text);
    if (text.matches("\\d+") && number.toBigInteger().bitLength() <= Long.SIZE) {
      return false;
    }
    double nearest = number.doubleValue();
    return Double.isInfinite(nearest) || !isShortestFormOf(nearest, number.stripTrailingZeros());
  }

  /** The server prints a double with the fewest digits that read back as it. */
  private static boolean isShortestFormOf(double value, BigDecimal number) {
    BigDecimal exact = new BigDecimal(value);
    for (int digits = SAFE_DIGITS; ; digits++) {
      BigDecimal printed = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (printed.compareTo(number) == 0 || Double.parseDouble(printed.toString()) == value) {
        return printed.compareTo(number) == 0;
      }
    }
  }

  /** The place in one object or array. */
  private static final class Step {
    final boolean inObject;
    String key = "";
    int index;

    Step(boolean inObject) {
      this.inObject = inObject;
    }

    @Override
    public String toString() {
      return inObject ? "." + key : "[" + index + "]";
    }
  }
}
