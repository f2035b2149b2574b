package dev.sluice.views.syntax;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sluice.core.problem.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;

/** Splits SQL into tokens, nested by their parentheses. */
public final class Lexer {
  private static final int LONGEST = 65_535;
  private static final int DEEPEST = 100;

  private Lexer() {}

  /** For Sluice's own SQL, which reads the same in every grammar. */
  public static List<Node> split(String sql) {
    return split(sql, Grammar.MYSQL);
  }

  public static List<Node> split(String sql, Grammar grammar) {
    if (sql.length() > LONGEST) {
      throw new Refusal(
          "The SELECT is longer than 65,535 characters.",
          "Split it into views that read each other.");
    }
    if (CharMatcher.inRange('\1', '\6').matchesAnyOf(sql)) {
      throw new Refusal("The SELECT holds a control character.", "Write it with CHAR().");
    }
    Deque<List<Node>> open = new ArrayDeque<>();
    List<Node> nodes = new ArrayList<>();
    Matcher next = grammar.token.matcher(sql);
    for (int at = 0; at < sql.length(); at = next.end()) {
      if (!next.region(at, sql.length()).lookingAt()) {
        throw unreadable(sql.substring(at));
      }
      if (next.group().equals("(") && open.size() < DEEPEST) {
        open.push(nodes);
        nodes = new ArrayList<>();
      } else if (next.group().equals("(")) {
        throw new Refusal(
            "The SELECT nests more than 100 parentheses.",
            "Split it into views that read each other.");
      } else if (next.group().equals(")")) {
        if (open.isEmpty()) {
          throw new Refusal("The SELECT has a ) with no ( before it.", "Pair its parentheses.");
        }
        Node paren = new Node.Paren(List.copyOf(nodes));
        nodes = open.pop();
        nodes.add(paren);
      } else if (next.group("space") == null) {
        nodes.add(token(next, grammar));
      }
    }
    if (!open.isEmpty()) {
      throw new Refusal("The SELECT has a ( that is never closed.", "Pair its parentheses.");
    }
    return nodes;
  }

  private static Token token(Matcher match, Grammar grammar) {
    String text = match.group();
    if (match.group("literal") != null) {
      return new Token(Token.Kind.LITERAL, text, List.of());
    }
    if (match.group("suffix") != null) {
      return new Token(Token.Kind.SUFFIX, text, List.of());
    }
    if (match.group("name") == null) {
      return Token.symbol(grammar.symbol(text));
    }
    List<String> parts =
        grammar.part.matcher(text).results().map(part -> grammar.name(part.group())).toList();
    return new Token(
        parts.size() == 1 && parts.get(0).equalsIgnoreCase(text)
            ? Token.Kind.WORD
            : Token.Kind.NAME,
        text,
        parts);
  }

  private static Refusal unreadable(String rest) {
    if (rest.startsWith("@")) {
      return new Refusal(
          "The SELECT reads a variable, which can change while no row does.",
          "Write its value, or keep it in a table and join that.");
    }
    return new Refusal(
        "The SELECT cannot be read at: " + Ascii.truncate(rest, 30, "..."),
        rest.startsWith("/*")
            ? "Close the comment, and put no SQL in one."
            : "Close each quote, and remove what is not SQL.");
  }
}
