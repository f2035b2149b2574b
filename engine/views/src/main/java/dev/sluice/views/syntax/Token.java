package dev.sluice.views.syntax;

import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A word, name, literal or operator, as it was written.
 *
 * @param parts a name's parts without their quotes, as in database, table and column; else none
 */
public record Token(Kind kind, String text, List<String> parts) implements Node {
  /** What a token can be. */
  public enum Kind {
    /** A keyword, or a name of one part without quotes. */
    WORD,
    NAME,
    LITERAL,
    /** What follows an operand and belongs to it, such as a cast. */
    SUFFIX,
    SYMBOL
  }

  public static Token symbol(String text) {
    return new Token(Kind.SYMBOL, text, List.of());
  }

  /** The word in upper case, or the symbol; nothing for any other token. */
  public String keyword() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
  }

  public boolean isStar() {
    return kind == Kind.NAME ? text.endsWith("*") : text.equals("*");
  }

  /** The last part of a name. */
  public String name() {
    return Iterables.getLast(parts);
  }

  @Override
  public boolean is(String... words) {
    return Arrays.asList(words).contains(keyword());
  }
}
