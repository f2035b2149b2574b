package dev.sluice.rules.text;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a pattern for RE2, so that it matches what PCRE (MariaDB) or ICU (MySQL) would. Classes
 * are written out in full, and syntax that is not the same in all three is refused.
 */
final class RegexTranslator {
  private static final int MAX_LENGTH = 1000;
  private static final int MAX_STEPS = 2000;
  private static final int MAX_DEPTH = 32;
  private static final int END = Character.MAX_CODE_POINT + 1;
  private static final Pattern QUANTIFIER =
      Pattern.compile("([*+?]|\\{(\\d{1,3})(,(\\d{1,3})?)?})\\??");
  private static final Pattern NAMED_CLASS =
      Pattern.compile(
          "\\[:(?:alpha|digit|alnum|space|blank|upper|lower|punct|xdigit|cntrl):]"
              + "|\\\\[dws]|\\\\p\\{(?:[LMNPSZ][a-z]?|Cc|Cf|Han|Latin|Cyrillic|Greek|Arabic|Hiragana|Katakana|Hangul)}");
  private static final Pattern HEX =
      Pattern.compile("\\\\x(?:\\{(\\p{XDigit}{1,5})}|(\\p{XDigit}{2}))");

  private final String pattern;
  private final boolean caseBlind;
  private final Server server;
  private final List<Integer> groups = new ArrayList<>(List.of(0));
  private final List<Integer> anchors = new ArrayList<>();
  private final StringBuilder literals = new StringBuilder();
  private int at;
  private int depth;

  /**
   * A translated pattern.
   *
   * @param re2 its text
   * @param groups RE2's number for each of the user's groups
   * @param anchors the empty groups that mark where a {@code $} matched, before a final line break
   * @param mayBeEmpty whether a match can have no characters
   * @param literals its runs of plain characters
   */
  record Translation(
      String re2,
      List<Integer> groups,
      List<Integer> anchors,
      boolean mayBeEmpty,
      String literals) {}

  private record Piece(String re2, boolean mayBeEmpty, boolean anchored, int steps) {}

  private RegexTranslator(String pattern, boolean caseBlind, Server server) {
    this.pattern = pattern;
    this.caseBlind = caseBlind;
    this.server = server;
  }

  static Translation translate(String pattern, boolean caseBlind, Server server) {
    if (pattern.isEmpty() || pattern.length() > MAX_LENGTH) {
      throw refused("is empty or longer than " + MAX_LENGTH + " characters", "Change its length.");
    }
    RegexTranslator translator = new RegexTranslator(pattern, caseBlind, server);
    Piece whole = translator.alternatives();
    if (translator.at < pattern.length()) {
      throw malformed("a ) that closes nothing");
    }
    return new Translation(
        whole.re2,
        translator.groups,
        translator.anchors,
        whole.mayBeEmpty,
        translator.literals.toString());
  }

  private Piece alternatives() {
    Piece piece = sequence();
    while (take("|")) {
      literals.append('|');
      Piece next = sequence();
      piece =
          new Piece(
              piece.re2 + "|" + next.re2,
              piece.mayBeEmpty || next.mayBeEmpty,
              piece.anchored || next.anchored,
              bounded(piece.steps + next.steps));
    }
    return piece;
  }

  private Piece sequence() {
    Piece piece = new Piece("", true, false, 0);
    while (at < pattern.length() && pattern.charAt(at) != '|' && pattern.charAt(at) != ')') {
      if (piece.anchored) {
        throw refused("goes on after a $", "Put $ at the end, or write \\\\$ for the sign.");
      }
      Piece next = repeated(atom());
      piece =
          new Piece(
              piece.re2 + next.re2,
              piece.mayBeEmpty && next.mayBeEmpty,
              next.anchored,
              bounded(piece.steps + next.steps));
    }
    return piece;
  }

  private Piece repeated(Piece atom) {
    Matcher quantifier = ahead(QUANTIFIER);
    if (quantifier == null) {
      return atom;
    }
    if (atom.mayBeEmpty || atom.anchored) {
      throw refused("repeats a part that can match nothing", "Make that part take a character.");
    }
    String least = quantifier.group(2);
    int fewest = least != null ? Integer.parseInt(least) : quantifier.group(1).equals("+") ? 1 : 0;
    int most = quantifier.group(4) != null ? Integer.parseInt(quantifier.group(4)) : fewest;
    if (most < fewest) {
      throw malformed("a count that runs backwards");
    }
    return new Piece(
        atom.re2 + quantifier.group(), fewest == 0, false, bounded(atom.steps * Math.max(1, most)));
  }

  private Piece atom() {
    if (take("(")) {
      return group();
    }
    if (take("^") || take("\\A")) {
      return new Piece("\\A", true, false, 1);
    }
    if (take("\\z")) {
      return new Piece("\\z", true, true, 1);
    }
    if (take("$")) {
      anchors.add(groups.size() + anchors.size());
      return new Piece(
          "()(?:" + (server.mariaDb() ? "\\n" : "\\r\\n|[" + Regex.ICU_BREAKS + "]") + ")?\\z",
          true,
          true,
          1);
    }
    if (take(".")) {
      return new Piece(
          server.mariaDb() ? "[^\\n]" : "[^" + Regex.ICU_BREAKS + "]", false, false, 1);
    }
    char next = pattern.charAt(at);
    if ("*+?{}".indexOf(next) >= 0) {
      throw malformed("a " + next + " that repeats nothing");
    }
    if (take("[")) {
      return oneOf(brackets());
    }
    BitSet members = namedClass();
    if (members == null) {
      int c = character();
      literals.appendCodePoint(c);
      members = range(c, c);
    }
    return oneOf(members);
  }

  private Piece group() {
    boolean captures = !take("?:");
    if (captures && pattern.startsWith("?", at)) {
      throw refused(
          "has a look-around, a flag or a named group",
          "Combine several REGEXP tests with AND and NOT, and choose case with COLLATE.");
    }
    if (++depth > MAX_DEPTH) {
      throw refused("nests more than " + MAX_DEPTH + " groups", "Simplify it.");
    }
    if (captures) {
      groups.add(groups.size() + anchors.size());
    }
    Piece inner = alternatives();
    if (!take(")")) {
      throw malformed("a ( that is never closed");
    }
    depth--;
    return new Piece(
        (captures ? "(" : "(?:") + inner.re2 + ")",
        inner.mayBeEmpty,
        inner.anchored,
        inner.steps + 1);
  }

  private BitSet brackets() {
    boolean negated = take("^");
    int start = at;
    BitSet members = new BitSet();
    do {
      BitSet named = namedClass();
      if (named != null) {
        members.or(named);
        if (pattern.startsWith("-", at) && !pattern.startsWith("-]", at)) {
          throw malformed("a - after a class; put it last");
        }
        continue;
      }
      int first = bracketed(at == start);
      int last = !pattern.startsWith("-]", at) && take("-") ? bracketed(false) : first;
      if (last < first) {
        throw malformed("a range that runs backwards");
      }
      members.or(range(first, last));
    } while (!take("]"));
    if (negated) {
      members.flip(0, END);
    }
    return members;
  }

  /** ICU gives these a meaning inside brackets, and PCRE does not. */
  private int bracketed(boolean first) {
    for (String sign : List.of("[", "]", "&&", "--", first ? ":" : "[")) {
      if (pattern.startsWith(sign, at)) {
        throw malformed("an unescaped " + sign + " inside brackets");
      }
    }
    return character();
  }

  private @Nullable BitSet namedClass() {
    boolean negated =
        pattern.startsWith("\\", at)
            && at + 1 < pattern.length()
            && "DWS".indexOf(pattern.charAt(at + 1)) >= 0;
    if (negated) {
      BitSet members =
          server.regexClass(pattern.substring(at, at + 2).toLowerCase(Locale.ROOT), caseBlind);
      members.flip(0, END);
      at += 2;
      return members;
    }
    Matcher name = ahead(NAMED_CLASS);
    return name == null ? null : server.regexClass(name.group(), caseBlind);
  }

  private int character() {
    Matcher hex = ahead(HEX);
    if (hex != null) {
      return Integer.parseInt(hex.group(hex.group(1) != null ? 1 : 2), 16);
    }
    boolean escaped = take("\\");
    if (at == pattern.length()) {
      throw malformed("a [ or \\ with nothing after it");
    }
    int c = pattern.codePointAt(at);
    at += Character.charCount(c);
    if (!escaped || !Character.isLetterOrDigit(c)) {
      return c;
    }
    if ("tnrf".indexOf(c) < 0) {
      throw refused(
          "uses \\"
              + Character.toString(c)
              + ", which cannot be matched in linear time as the source would",
          "Use classes and anchors, such as (^|\\\\W) for the start of a word, or \\\\x{4E00}.");
    }
    return "\t\n\r\f".charAt("tnrf".indexOf(c));
  }

  private BitSet range(int first, int last) {
    BitSet members = new BitSet();
    members.set(first, last + 1);
    if (caseBlind) {
      CaseFolding.close(members);
    }
    return members;
  }

  private static Piece oneOf(BitSet members) {
    StringBuilder ranges = new StringBuilder();
    for (int from = members.nextSetBit(0); from >= 0; ) {
      int to = members.nextClearBit(from);
      ranges.append("\\x{").append(Integer.toHexString(from));
      ranges.append("}-\\x{").append(Integer.toHexString(to - 1)).append('}');
      from = members.nextSetBit(to);
    }
    return new Piece(
        ranges.isEmpty() ? "[^\\x00-\\x{10FFFF}]" : "[" + ranges + "]", false, false, 1);
  }

  private boolean take(String text) {
    boolean found = pattern.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable Matcher ahead(Pattern token) {
    Matcher matcher = token.matcher(pattern).region(at, pattern.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private static int bounded(int steps) {
    if (steps > MAX_STEPS) {
      throw refused(
          "has more than " + MAX_STEPS + " steps once its counts are written out",
          "Lower the counts.");
    }
    return steps;
  }

  private static InvalidRule malformed(String what) {
    return refused("has " + what, "Put \\\\ before a sign that stands for itself.");
  }

  static InvalidRule refused(String why, String remedy) {
    return new InvalidRule("The regular expression " + why + ".", remedy);
  }
}
