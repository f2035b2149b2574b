package dev.sluice.rules.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sluice.rules.InvalidRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rule whose quoted parts are replaced by their numbers in a list. Druid sees only this, so its
 * own ideas of escapes, comments and full-width punctuation never decide what a rule means.
 *
 * @param sql ASCII, in which text is {@code '0'} and a quoted or non-ASCII name is {@code `0`}
 * @param quoted what the numbers stand for
 */
record MaskedText(String sql, List<String> quoted) {
  static final int MAX_LENGTH = 65_536;
  static final int MAX_DEPTH = 64;
  static final int MAX_WORDS = 2_000;
  private static final Pattern WORD = Pattern.compile("[\\w$\\x{80}-\\x{FFFF}]++");
  private static final Pattern PREFIX = Pattern.compile("(?i)[xb]'[0-9a-f]*+'");
  private static final Set<String> STATEMENT_WORDS = Set.of("SELECT", "DISTINCT", "OVER", "WITH");

  static MaskedText of(String text, Set<String> modes) {
    if (text.length() > MAX_LENGTH) {
      throw tooLarge("is longer than " + MAX_LENGTH + " characters");
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new InvalidRule("The rule holds half of a character.", "Save the file as UTF-8.");
    }
    return new Scan(text, modes).run();
  }

  static InvalidRule tooDeep() {
    return tooLarge("nests more than " + MAX_DEPTH + " levels deep");
  }

  private static InvalidRule tooLarge(String how) {
    return new InvalidRule(
        "The rule " + how + ".", "Split it into several rules, or use IN for a list of values.");
  }

  /** The text or name that a mask, with or without its quotes, stands for. */
  String unmask(String mask) {
    return quoted.get(Integer.parseInt(mask.replace("`", "")));
  }

  private static final class Scan {
    private final String text;
    private final Set<String> modes;
    private final StringBuilder sql = new StringBuilder();
    private final List<String> quoted = new ArrayList<>();
    private int at;
    private int depth;
    private int words;
    private int prefixes;
    private boolean afterText;

    Scan(String text, Set<String> modes) {
      this.text = text;
      this.modes = modes;
    }

    MaskedText run() {
      Matcher word = WORD.matcher(text);
      Matcher prefixed = PREFIX.matcher(text);
      while (at < text.length()) {
        char c = text.charAt(at);
        boolean isText = c == '\'' || (c == '"' && !modes.contains("ANSI_QUOTES"));
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
          sql.append(' ');
          at++;
          continue;
        } else if (isText && afterText) {
          quoted.set(quoted.size() - 1, quoted.get(quoted.size() - 1) + unquote(c, true));
        } else if (isText || c == '"' || c == '`') {
          mask(unquote(c, isText), isText ? '\'' : '`');
        } else if (prefixed.region(at, text.length()).lookingAt()) {
          sql.append(prefixed.group());
          at = prefixed.end();
        } else if (word.region(at, text.length()).lookingAt()) {
          word(word.group());
          at = word.end();
        } else {
          symbol(c);
          at++;
        }
        afterText = isText;
        if (depth > MAX_DEPTH || prefixes > MAX_DEPTH) {
          throw tooDeep();
        }
        if (words > MAX_WORDS) {
          throw tooLarge("has more than " + MAX_WORDS + " names and operators");
        }
      }
      return new MaskedText(sql.toString(), quoted);
    }

    private void mask(String value, char quote) {
      sql.append(' ').append(quote).append(quoted.size()).append(quote);
      quoted.add(value);
      prefixes = 0;
    }

    private void word(String word) {
      String upper = word.toUpperCase(Locale.ROOT);
      if (STATEMENT_WORDS.contains(upper)) {
        throw new InvalidRule(
            "A rule sees one row of one table, so it cannot hold " + upper + ".",
            "Write an expression on the table's columns, or a view: an entry with select. Put a column's name in backticks.");
      }
      if (!CharMatcher.ascii().matchesAllOf(word)) {
        mask(word, '`');
        return;
      }
      sql.append(word);
      depth += upper.equals("CASE") ? 1 : upper.equals("END") && depth > 0 ? -1 : 0;
      prefixes = Set.of("NOT", "BINARY", "INTERVAL").contains(upper) ? prefixes + 1 : 0;
      words += Character.isDigit(word.charAt(0)) ? 0 : 1;
    }

    private void symbol(char c) {
      boolean dashes =
          text.startsWith("--", at) && (at + 2 == text.length() || text.charAt(at + 2) <= ' ');
      if (c == '#' || dashes || text.startsWith("/*", at) || text.startsWith("//", at)) {
        throw new InvalidRule(
            "A rule cannot hold a comment.", "Put it on a line of its own, as a YAML comment.");
      }
      if ("()+-*/%=<>!&|^~,.".indexOf(c) < 0) {
        throw new InvalidRule(
            "A rule cannot hold %s outside quotes."
                .formatted(c > ' ' && c < 0x7F ? c : "U+%04X".formatted(text.codePointAt(at))),
            "Write one expression, with no variables or parameters.");
      }
      if (text.startsWith("!!", at)) {
        throw new InvalidRule(
            "!! negates once on MySQL, and twice on MariaDB.", "Write x IS TRUE, or NOT x.");
      }
      if (text.startsWith("||", at) && modes.contains("PIPES_AS_CONCAT")) {
        throw new InvalidRule(
            "|| joins text under the source's SQL mode, and means OR elsewhere.",
            "Write CONCAT(a, b), or a OR b.");
      }
      sql.append(c).append(text.startsWith("--", at) ? " " : "");
      depth += c == '(' ? 1 : c == ')' && depth > 0 ? -1 : 0;
      prefixes = "+-!~".indexOf(c) >= 0 ? prefixes + 1 : 0;
      words += "(),.".indexOf(c) < 0 ? 1 : 0;
    }

    private String unquote(char quote, boolean isText) {
      boolean escapes = isText && !modes.contains("NO_BACKSLASH_ESCAPES");
      StringBuilder value = new StringBuilder();
      at++;
      while (at < text.length()) {
        char c = text.charAt(at++);
        if (c == '\\' && escapes && at < text.length()) {
          value.append(escaped(text.charAt(at++)));
        } else if (c != quote) {
          value.append(c);
        } else if (at < text.length() && text.charAt(at) == quote) {
          value.append(text.charAt(at++));
        } else {
          return value.toString();
        }
      }
      throw new InvalidRule("A " + quote + " is never closed.", "Add the closing " + quote + ".");
    }

    private static String escaped(char c) {
      return switch (c) {
        case '0' -> "\0";
        case 'b' -> "\b";
        case 'n' -> "\n";
        case 'r' -> "\r";
        case 't' -> "\t";
        case 'Z' -> "\032";
        case '%', '_' -> "\\" + c;
        default -> String.valueOf(c);
      };
    }
  }
}
