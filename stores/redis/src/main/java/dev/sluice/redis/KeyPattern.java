package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.sluice.core.problem.Problem;
import dev.sluice.store.RowKey;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The keys of one entry, such as {@code user:{id}}. Colons divide a key into parts, and a value
 * never spans two. So {@code user:7:cart} is no key of that pattern, whatever the type of id.
 */
record KeyPattern(List<Part> parts) {
  private static final int LONGEST = 200;
  private static final Pattern PART = Pattern.compile("([^{}]*)(?:\\{([^{}]+)}([^{}]*))?");
  private static final Escaper GLOB =
      Escapers.builder()
          .addEscape('*', "\\*")
          .addEscape('?', "\\?")
          .addEscape('[', "\\[")
          .addEscape(']', "\\]")
          .addEscape('\\', "\\\\")
          .build();

  /**
   * What stands between two colons.
   *
   * @param column nothing for a part that is only its {@code before}
   */
  record Part(String before, String column, String after) {
    boolean varies() {
      return !column.isEmpty();
    }

    boolean matches(String text) {
      return varies()
          ? text.length() >= before.length() + after.length()
              && text.startsWith(before)
              && text.endsWith(after)
          : text.equals(before);
    }

    boolean overlaps(Part other) {
      if (!varies() || !other.varies()) {
        return varies() ? matches(other.before) : other.matches(before);
      }
      return (before.startsWith(other.before) || other.before.startsWith(before))
          && (after.endsWith(other.after) || other.after.endsWith(after));
    }
  }

  /** Why this is no pattern, if it is none. */
  static Optional<Problem> flaw(String text) {
    if (text.length() > LONGEST
        || text.startsWith("//")
        || text.contains("${")
        || text.chars().anyMatch(Character::isISOControl)
        || !split(text).stream().allMatch(PART.asMatchPredicate())) {
      return Optional.of(
          new Problem(
              0,
              "to is not a pattern of keys.",
              "Write each column in braces, with a colon between two of them, as in \"redis:line:{order}:{number}\". Use no $ before a brace, no server's address, and at most 200 characters."));
    }
    KeyPattern pattern = of(text);
    if (pattern.columns().isEmpty()) {
      return Optional.of(
          new Problem(
              0,
              "to names no column, so every row would have the same key.",
              "Name the key's columns in braces, as in \"redis:user:{id}\"."));
    }
    return pattern.parts.stream().allMatch(part -> (part.before + part.after).isEmpty())
        ? Optional.of(
            new Problem(
                0,
                "to has only columns, so Sluice could not tell its own keys from others.",
                "Start the pattern with a word, as in \"redis:user:{id}\"."))
        : Optional.empty();
  }

  /** Takes text that has no {@link #flaw}. */
  static KeyPattern of(String text) {
    return new KeyPattern(
        split(text).stream()
            .map(PART::matcher)
            .filter(Matcher::matches)
            .map(
                part ->
                    new Part(
                        part.group(1),
                        Strings.nullToEmpty(part.group(2)).strip(),
                        Strings.nullToEmpty(part.group(3))))
            .toList());
  }

  List<String> columns() {
    return parts.stream().filter(Part::varies).map(Part::column).toList();
  }

  boolean overlaps(KeyPattern other) {
    return parts.size() == other.parts.size()
        && Streams.zip(parts.stream(), other.parts.stream(), Part::overlaps).allMatch(same -> same);
  }

  /** Takes a value for each of the {@link #columns}, by its position among them. */
  String key(IntFunction<String> values) {
    return fill(text -> text, i -> values.apply(i).replace("%", "%25").replace(":", "%3A"));
  }

  /** The value of each of the {@link #columns}, if the key is one of this pattern. */
  Optional<List<String>> values(String key) {
    List<String> texts = split(key);
    if (texts.size() != parts.size()
        || !Streams.zip(parts.stream(), texts.stream(), Part::matches).allMatch(fits -> fits)) {
      return Optional.empty();
    }
    List<String> values =
        IntStream.range(0, parts.size())
            .filter(i -> parts.get(i).varies())
            .mapToObj(
                i ->
                    texts
                        .get(i)
                        .substring(
                            parts.get(i).before.length(),
                            texts.get(i).length() - parts.get(i).after.length())
                        .replace("%3A", ":")
                        .replace("%25", "%"))
            .toList();
    return Optional.of(values).filter(found -> key(found::get).equals(key));
  }

  /** For SCAN. It matches every key of this pattern, and some others. */
  String glob() {
    return fill(GLOB::escape, i -> "*");
  }

  /** A key that has the pattern's form and is no UTF-8, so that no row has it. */
  byte[] spareKey() {
    return fill(text -> RowKey.ofText(text).octets(), i -> (char) 0xFF + "sluice")
        .getBytes(ISO_8859_1);
  }

  private String fill(UnaryOperator<String> literal, IntFunction<String> values) {
    StringBuilder key = new StringBuilder();
    int filled = 0;
    for (Part part : parts) {
      key.append(literal.apply(part.before));
      if (part.varies()) {
        key.append(values.apply(filled++)).append(literal.apply(part.after));
      }
      key.append(':');
    }
    return key.substring(0, key.length() - 1);
  }

  private static List<String> split(String text) {
    return Splitter.on(':').splitToList(text);
  }
}
