package dev.sluice.views.syntax;

import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Finds its way through an expression, without knowing each operator's precedence. */
public final class Nodes {
  /** Reserved words after which an operand follows. */
  private static final String[] OPERATORS =
      "AND OR XOR NOT IS IN LIKE RLIKE REGEXP BETWEEN DIV MOD CASE WHEN THEN ELSE INTERVAL BINARY COLLATE DISTINCT EXISTS FROM FOR BOTH LEADING TRAILING USING AS BY"
          .split(" ", -1);

  private Nodes() {}

  /** The first position of one of these words, or -1. */
  public static int find(List<Node> nodes, String... words) {
    return Iterables.indexOf(nodes, node -> node.is(words));
  }

  /** The parts between commas; none of nothing. */
  public static List<List<Node>> commas(List<Node> nodes) {
    List<List<Node>> parts = new ArrayList<>();
    int start = 0;
    int brackets = 0;
    for (int i = 0; i <= nodes.size() && !nodes.isEmpty(); i++) {
      if (i < nodes.size()
          && nodes.get(i) instanceof Token token
          && token.text().matches("[\\[\\]]")) {
        brackets += token.is("[") ? 1 : -1;
      } else if (i == nodes.size() || (brackets == 0 && nodes.get(i).is(","))) {
        if (i == start) {
          throw new Refusal("The SELECT has a comma with nothing on one side.", "Remove it.");
        }
        parts.add(nodes.subList(start, i));
        start = i + 1;
      }
    }
    return parts;
  }

  /** Without the parentheses around all of it. */
  public static List<Node> bare(List<Node> nodes) {
    return nodes.size() == 1 && nodes.get(0) instanceof Node.Paren paren
        ? bare(paren.inside())
        : nodes;
  }

  /** The conditions that must each be true for this one to be. */
  public static List<List<Node>> conjuncts(List<Node> condition) {
    List<Node> nodes = bare(condition);
    List<Integer> ands = new ArrayList<>();
    int cases = 0;
    int betweens = 0;
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (node.is("CASE") || (cases > 0 && node.is("END") && endsOperand(nodes.get(i - 1)))) {
        cases += node.is("CASE") ? 1 : -1;
      } else if (cases == 0 && node.is("OR", "XOR")) {
        return List.of(nodes);
      } else if (cases == 0 && node.is("BETWEEN")) {
        betweens++;
      } else if (cases == 0 && node.is("AND") && betweens > 0) {
        betweens--;
      } else if (cases == 0 && node.is("AND")) {
        ands.add(i);
      }
    }
    if (ands.isEmpty()) {
      return nodes.isEmpty() ? List.of() : List.of(nodes);
    }
    ands.add(nodes.size());
    List<List<Node>> conjuncts = new ArrayList<>();
    int start = 0;
    for (int and : ands) {
      if (and == start) {
        throw new Refusal("The SELECT has an AND with nothing on one side.", "Remove it.");
      }
      conjuncts.addAll(conjuncts(nodes.subList(start, and)));
      start = and + 1;
    }
    return conjuncts;
  }

  /** Whether an operator, and no operand, must follow it. */
  public static boolean endsOperand(Node node) {
    return !(node instanceof Token token
        && (token.kind() == Token.Kind.SYMBOL || token.is(OPERATORS)));
  }

  /** The value of an expression that is a small whole number. */
  public static OptionalInt number(List<Node> nodes) {
    return nodes.size() == 1
            && nodes.get(0) instanceof Token token
            && token.text().matches("\\d{1,9}")
        ? OptionalInt.of(Integer.parseInt(token.text()))
        : OptionalInt.empty();
  }

  /** SQL in which each word {@code _} stands for these nodes. */
  public static List<Node> around(String sql, List<Node> inner) {
    return fill(Lexer.split(sql), inner);
  }

  private static List<Node> fill(List<Node> nodes, List<Node> inner) {
    return nodes.stream()
        .flatMap(
            node ->
                node.is("_")
                    ? inner.stream()
                    : Stream.of(
                        node instanceof Node.Paren paren
                            ? new Node.Paren(fill(paren.inside(), inner))
                            : node))
        .toList();
  }

  /** The text with the usual spacing, which names a column that has no alias. */
  public static String show(List<Node> nodes) {
    StringBuilder text = new StringBuilder();
    Node last = null;
    for (Node node : nodes) {
      boolean call = node instanceof Node.Paren && last instanceof Token word && endsOperand(word);
      text.append(last == null || call || node.is(",") ? "" : " ");
      text.append(
          node instanceof Token token
              ? token.text()
              : node instanceof Node.Paren paren
                  ? "(" + show(paren.inside()) + ")"
                  : "(SELECT ...)");
      last = node;
    }
    return text.toString();
  }
}
