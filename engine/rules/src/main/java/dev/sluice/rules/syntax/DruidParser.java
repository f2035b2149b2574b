package dev.sluice.rules.syntax;

import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOpExpr;
import com.alibaba.druid.sql.ast.expr.SQLUnaryExpr;
import com.alibaba.druid.sql.ast.expr.SQLUnaryOperator;
import com.alibaba.druid.sql.dialect.mysql.parser.MySqlExprParser;
import com.alibaba.druid.sql.parser.Token;
import dev.sluice.rules.InvalidRule;
import java.util.Locale;

/**
 * Druid's parser, mended in three ways. It takes a sign only before some tokens, and so would
 * refuse {@code -TRUNCATE(x, 1)}; it reads {@code ! !x} as {@code !x}; and it remembers brackets
 * only round a binary operator.
 */
final class DruidParser extends MySqlExprParser {
  private static final String BRACKETED = "bracketed";

  private DruidParser(String sql) {
    super(sql);
  }

  /** The tree of a text that is one whole expression. A part that is left out may be null in it. */
  static SQLExpr parse(String sql) {
    SQLExpr parsed;
    Token next;
    try {
      DruidParser parser = new DruidParser(sql);
      parsed = parser.expr();
      next = parser.getLexer().token();
    } catch (RuntimeException e) {
      // Druid throws index and null-pointer exceptions too, and its messages quote the masks.
      throw incomplete();
    }
    if (next != Token.EOF) {
      throw malformed("goes on after its end" + (next.name == null ? "" : ", at " + next.name));
    }
    if (parsed == null) {
      throw malformed("is empty");
    }
    return parsed;
  }

  static InvalidRule incomplete() {
    return malformed("is not a complete SQL expression");
  }

  static String operator(SQLBinaryOpExpr node) {
    return node.getOperator().name.toUpperCase(Locale.ROOT);
  }

  static boolean bracketed(SQLExpr node) {
    return node.getAttribute(BRACKETED) != null;
  }

  @Override
  public SQLExpr primary() {
    Token first = lexer.token();
    if (first == Token.SUB || first == Token.PLUS) {
      lexer.nextToken();
      return new SQLUnaryExpr(
          first == Token.SUB ? SQLUnaryOperator.Negative : SQLUnaryOperator.Plus, primary());
    }
    if (first == Token.BANGBANG) {
      lexer.nextToken();
      return new SQLUnaryExpr(
          SQLUnaryOperator.Not, new SQLUnaryExpr(SQLUnaryOperator.Not, primary()));
    }
    if (first != Token.LPAREN) {
      return super.primary();
    }
    lexer.nextToken();
    SQLExpr inner = expr();
    accept(Token.RPAREN);
    inner.putAttribute(BRACKETED, true);
    return primaryRest(inner);
  }

  private static InvalidRule malformed(String problem) {
    return new InvalidRule(
        "The rule " + problem + ".",
        "Write what would follow WHERE or SELECT. Check brackets and operators, put a column named"
            + " like a keyword in backticks, and write text in YAML as \"'text'\".");
  }
}
