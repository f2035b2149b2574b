package dev.sluice.rules.syntax;

import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.expr.SQLUnaryExpr;
import com.alibaba.druid.sql.ast.expr.SQLUnaryOperator;
import com.alibaba.druid.sql.dialect.mysql.parser.MySqlExprParser;
import com.alibaba.druid.sql.parser.Token;

/**
 * Druid's parser, mended in three ways. It takes a sign only before some tokens, and so would
 * refuse {@code -TRUNCATE(x, 1)}; it reads {@code ! !x} as {@code !x}; and it remembers brackets
 * only round a binary operator.
 */
final class DruidParser extends MySqlExprParser {
  private static final String BRACKETED = "bracketed";

  DruidParser(String sql) {
    super(sql);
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
}
