package dev.sluice.views.syntax;

import com.google.common.base.Ascii;
import dev.sluice.core.pipeline.Account;
import java.util.List;
import java.util.regex.Pattern;

/** How one kind of server writes names, literals and operators. */
public enum Grammar {
  MYSQL(
      "`(?:[^`]++|``)*+`|",
      "(?:#|--(?=\\s|$))[^\\n]*+|/\\*(?!!|M!).*?\\*/",
      "(?:_\\w++\\s*+)?(?:[xXbBnN]?'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")",
      "(?!)",
      "(?!)",
      "<=>|->>|->|<=|>=|<>|!=|<<|>>|&&|\\|\\||(?!/\\*)[-+*/%=<>!~^&|,();]"),
  POSTGRESQL(
      // After a digit or by itself, a $ starts a quote.
      "\"(?:[^\"]++|\"\")*+\"|(?![\\d$])",
      "--[^\\n\\r]*+|/\\*(?:(?!/\\*).)*?\\*/",
      "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|[xXbBnN]?'(?:[^']++|'')*+'|(?<tag>\\$(?:[^\\W\\d]\\w*+)?\\$).*?\\k<tag>",
      "(?i:::\\s*+\\w++(?:\\s++(?:precision|varying)\\b)?(?:\\s*+\\([\\d,\\s]++\\))?(?:\\s++with(?:out)?\\s++time\\s++zone\\b)?(?:\\[])*+"
          + "|]|(?:NULLS\\s++(?:FIRST|LAST)|ISNULL|NOTNULL)\\b)",
      "(?i:IS\\s++(?:NOT\\s++)?DISTINCT\\s++FROM|AT\\s++TIME\\s++ZONE|SIMILAR\\s++TO|ILIKE|SYMMETRIC)\\b",
      "(?:(?!--|/\\*)[-+*/<>=~!@#%^&|?])++|[,();\\[:]");

  private static final String WORD = "[\\w$\\x{80}-\\x{FFFF}]";

  @SuppressWarnings("ImmutableEnumChecker")
  final Pattern part;

  @SuppressWarnings("ImmutableEnumChecker")
  final Pattern token;

  /**
   * Takes patterns. The first is a quoted name, or else what comes before a bare one. A suffix ends
   * an operand, and a phrase is an operator made of words.
   */
  Grammar(
      String nameStart,
      String comment,
      String string,
      String suffix,
      String phrase,
      String symbol) {
    this.part = Pattern.compile(nameStart + WORD + "++");
    this.token =
        Pattern.compile(
            "(?s)(?<space>\\s++|"
                + comment
                + ")"
                + "|(?<literal>"
                + string
                + "|(?>0x\\p{XDigit}++|0b[01]++|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)(?!"
                + WORD
                + "))"
                + "|(?<suffix>"
                + suffix
                + ")|"
                + phrase
                + "|(?<name>(?:"
                + part
                + ")(?:\\s*+\\.\\s*+(?:"
                + part
                + "|\\*))*+)|"
                + symbol);
  }

  public static Grammar of(Account.Kind kind) {
    return switch (kind) {
      case MYSQL -> MYSQL;
      case POSTGRESQL -> POSTGRESQL;
    };
  }

  /** One part of a name, as the server reads it. */
  String name(String written) {
    String quote = this == MYSQL ? "`" : "\"";
    return written.startsWith(quote)
        ? written.substring(1, written.length() - 1).replace(quote + quote, quote)
        : this == MYSQL ? written : Ascii.toLowerCase(written);
  }

  /** An operator as it is passed on. PostgreSQL's driver would take a single ? for a parameter. */
  String symbol(String written) {
    return this == POSTGRESQL
        ? written.replaceAll("\\?+", "??")
        : written.replace("||", "OR").replace("&&", "AND");
  }

  /** The name of a column that has no alias. PostgreSQL names it after its function or column. */
  String nameOf(List<Node> expression) {
    List<Node> uncast =
        expression.stream()
            .filter(node -> !(node instanceof Token token && token.text().startsWith("::")))
            .toList();
    return this == POSTGRESQL
            && uncast.get(0) instanceof Token first
            && !first.parts().isEmpty()
            && uncast.stream()
                .skip(1)
                .allMatch(node -> node instanceof Node.Paren || node.is("FILTER", "OVER"))
        ? first.name()
        : Nodes.show(expression);
  }
}
