package dev.sluice.rules.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.ServerProbe;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the server one question about each of many code points, with no table to read from. */
final class CodePoints {
  /** One past the last code point of the planes that hold letters. */
  static final int LETTERS_END = 0x32000;

  static final int BMP_END = 0x10000;
  private static final int PER_ROW = 16;

  private CodePoints() {}

  /** The character set of a collation. */
  static String charsetOf(String collation) {
    int end = collation.indexOf('_');
    return end < 0 ? collation : collation.substring(0, end);
  }

  /** SQL for the character whose code point is {@code #}, in a character set. */
  static String character(String charset) {
    return "CONVERT(CONVERT(UNHEX(LPAD(HEX(#), 8, '0')) USING utf32) USING " + charset + ")";
  }

  static String collated(String collation) {
    return character(charsetOf(collation)) + " COLLATE " + collation;
  }

  /** A derived table whose column {@code n} counts from 0 to below {@code count}. */
  static String numbers(int count) {
    int base = (int) Math.ceil(Math.cbrt(count));
    String digits =
        IntStream.range(0, base)
            .mapToObj(digit -> "SELECT " + digit + " d")
            .collect(joining(" UNION ALL ", "(", ")"));
    String n = "(a.d * %d + b.d) * %d + c.d".formatted(base, base);
    return "(SELECT %s n FROM %s a, %s b, %s c WHERE %s < %d) numbers"
        .formatted(n, digits, digits, digits, n, count);
  }

  /**
   * The value of an expression for each code point {@code #} of a range, whose ends are multiples
   * of 16. NULL and surrogates give empty text.
   */
  static List<String> ask(ServerProbe probe, String expression, int from, int to) {
    String columns =
        IntStream.range(0, PER_ROW)
            .mapToObj(i -> expression.replace("#", "(n * %d + %d)".formatted(PER_ROW, from + i)))
            .collect(joining(", "));
    String sql =
        "SELECT n, %s FROM %s WHERE n * %d + %d NOT BETWEEN 55296 AND 57343 LIMIT %d"
            .formatted(columns, numbers((to - from) / PER_ROW), PER_ROW, from, to);
    String[] answers = new String[to - from];
    Arrays.fill(answers, "");
    for (List<@Nullable String> row : probe.query(sql)) {
      int first = Integer.parseInt(requireNonNull(row.get(0))) * PER_ROW;
      for (int i = 0; i < PER_ROW; i++) {
        answers[first + i] = Objects.requireNonNullElse(row.get(i + 1), "");
      }
    }
    return Arrays.asList(answers);
  }
}
