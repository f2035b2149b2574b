package dev.sluice.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQL literals that reach the corners of each type. A lax SQL mode clamps those out of range. */
final class RandomLiterals {
  private static final int[] CHARACTERS =
      "ab Z\0\b\t\n\f\u001f\"'\\/?\u007f\u0081éßЖ€中あ\u2028\ufffd😀".codePoints().toArray();

  private final Random random;

  RandomLiterals(long seed) {
    random = new Random(seed);
  }

  String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  String below(int bound) {
    return Integer.toString(random.nextInt(bound));
  }

  String bits(int most) {
    return new BigInteger(random.nextBoolean() ? most : random.nextInt(most + 1), random)
        .toString();
  }

  String integer(int most) {
    return oneOf("", "", "-") + bits(most);
  }

  String decimal(int digits, int scale) {
    return oneOf("", "-") + "0" + digits(digits - scale) + "." + digits(scale) + "0";
  }

  String real(int largestExponent) {
    int exponent = random.nextBoolean() ? 20 : largestExponent;
    return "%s%d.%s0e%d"
        .formatted(
            oneOf("", "-"), random.nextInt(10), digits(18), random.nextInt(-exponent, exponent));
  }

  String date() {
    return oneOf(
        "0000-00-00",
        "9999-12-31",
        "%04d-%d-%d".formatted(random.nextInt(10_000), random.nextInt(13), random.nextInt(29)));
  }

  String datetime() {
    return "'" + date() + " " + below(24) + minutesOn() + "'";
  }

  String timestamp() {
    return oneOf(
        "0",
        "'2024-03-10 02:30:00.5'",
        "FROM_UNIXTIME(0.5)",
        "FROM_UNIXTIME(" + bits(31) + "." + digits(6) + "0)");
  }

  String time() {
    String whole = oneOf("0:0:0." + digits(6) + "0", "100:0:0", below(839) + minutesOn());
    return "'" + oneOf("", "-") + whole + "'";
  }

  String bytes(int most) {
    byte[] bytes = new byte[random.nextInt(most + 1)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (random.nextInt(3) == 0 ? 0 : random.nextInt());
    }
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  String text(int most) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(most + 1), 0, CHARACTERS.length)
        .forEach(i -> text.appendCodePoint(CHARACTERS[i]));
    return "_utf8mb4 X'" + HexFormat.of().formatHex(text.toString().getBytes(UTF_8)) + "'";
  }

  String uuid() {
    return "'%08x-%04x-%s%03x-%s%03x-%010x%s'"
        .formatted(
            random.nextInt(),
            random.nextInt(1 << 16),
            oneOf("1", "4", "7"),
            random.nextInt(1 << 12),
            oneOf("8", "a", "c"),
            random.nextInt(1 << 12),
            random.nextLong(1L << 40),
            oneOf("00", "ff"));
  }

  String inet6() {
    String groups =
        Stream.generate(() -> oneOf("0", "0", "0", "1", "ffff", "a00"))
            .limit(8)
            .collect(joining(":", "'", "'"));
    return oneOf(groups, groups, groups, "'::ffff:1.2.3.0'", "'::1.2.3.4'", "'::'");
  }

  String json(int depth) {
    return switch (random.nextInt(depth == 0 ? 5 : 8)) {
      case 0 -> integer(63);
      case 1 -> real(300);
      case 2 -> "CONVERT(" + text(random.nextBoolean() ? 8 : 150) + " USING utf8mb4)";
      case 3 -> oneOf("NULL", "TRUE", "FALSE", "18446744073709551615", "-0e0", "1e15", "1e-15");
      case 4 -> decimal(12, 4);
      case 5 ->
          IntStream.range(0, random.nextInt(5))
              .mapToObj(i -> "CONVERT(" + text(4) + " USING utf8mb4), " + json(depth - 1))
              .collect(joining(", ", "JSON_OBJECT(", ")"));
      default ->
          IntStream.range(0, random.nextInt(5))
              .mapToObj(i -> json(depth - 1))
              .collect(joining(", ", "JSON_ARRAY(", ")"));
    };
  }

  private String minutesOn() {
    return ":" + below(60) + ":" + below(60) + "." + digits(6) + "0";
  }

  private String digits(int most) {
    return Stream.generate(() -> oneOf("0", "9", below(10), below(10)))
        .limit(random.nextBoolean() ? most : random.nextInt(most + 1))
        .collect(joining());
  }
}
