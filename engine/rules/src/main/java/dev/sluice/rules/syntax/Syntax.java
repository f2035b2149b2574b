package dev.sluice.rules.syntax;

import java.util.List;

/** A parsed rule. Operators and keyword forms are calls too. */
public sealed interface Syntax {
  /** A column's name, without quotes. */
  record Name(String name) implements Syntax {}

  /** A constant. Text has its escapes resolved; HEX and BITS hold digits alone. */
  record Literal(Form form, String text) implements Syntax {}

  /**
   * A function in upper case, or an operator. The names of operators and keyword forms hold a
   * symbol or a space, so that no function call can spell them.
   */
  record Call(String name, List<Syntax> arguments) implements Syntax {}

  /** How a constant is written. */
  enum Form {
    NULL,
    TRUTH,
    NUMBER,
    TEXT,
    HEX,
    BITS,
    DATE,
    TIME,
    TIMESTAMP
  }
}
