package dev.sluice.views.syntax;

import java.util.List;

/** A piece of an expression. An expression is a list of them. */
public interface Node {
  /** What stands between a pair of parentheses. */
  record Paren(List<Node> inside) implements Node {}

  /** Whether it is one of these keywords, in upper case, or symbols. */
  default boolean is(String... words) {
    return false;
  }
}
