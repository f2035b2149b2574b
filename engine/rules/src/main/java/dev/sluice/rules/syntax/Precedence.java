package dev.sluice.rules.syntax;

import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.expr.SQLBetweenExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOpExpr;
import com.alibaba.druid.sql.ast.expr.SQLInListExpr;
import com.alibaba.druid.sql.ast.expr.SQLNotExpr;
import com.alibaba.druid.sql.ast.expr.SQLNullExpr;
import dev.sluice.rules.InvalidRule;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks for brackets wherever Druid and the two servers could group a rule differently. */
final class Precedence {
  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "!=", "<", "<=", ">", ">=", "<=>", "IS", "IS NOT");
  private static final Set<String> MATCHES =
      Set.of("LIKE", "NOT LIKE", "ESCAPE", "REGEXP", "NOT REGEXP", "RLIKE", "NOT RLIKE");
  private static final Set<String> ARITHMETIC =
      Set.of("+", "-", "*", "/", "%", "DIV", "MOD", "&", "|", "^", "<<", ">>");

  private Precedence() {}

  /** Druid reads {@code a = b IN (c)} from the left, and the servers from the right. */
  static void checkOperand(@Nullable SQLExpr node) {
    if (node != null && isCondition(node)) {
      requireBrackets(node);
    }
  }

  /** Druid lets NOT, and IS TRUE, stand beside a comparison; the servers do not. */
  static void checkCompared(@Nullable SQLExpr node) {
    if (node != null && (node instanceof SQLNotExpr || isTruthTest(node))) {
      checkOperand(node);
    }
  }

  /** The servers differ on whether LIKE or arithmetic binds a pattern tighter. */
  static void checkPattern(@Nullable SQLExpr node) {
    if (node != null && (isCondition(node) || isAmong(ARITHMETIC, node))) {
      requireBrackets(node);
    }
  }

  private static boolean isCondition(SQLExpr node) {
    return isAmong(COMPARISONS, node)
        || isAmong(MATCHES, node)
        || node instanceof SQLNotExpr
        || node instanceof SQLInListExpr
        || node instanceof SQLBetweenExpr;
  }

  private static boolean isTruthTest(SQLExpr node) {
    return node instanceof SQLBinaryOpExpr test
        && DruidParser.operator(test).startsWith("IS")
        && !(test.getRight() instanceof SQLNullExpr);
  }

  private static boolean isAmong(Set<String> operators, SQLExpr node) {
    return node instanceof SQLBinaryOpExpr binary
        && operators.contains(DruidParser.operator(binary));
  }

  private static void requireBrackets(SQLExpr node) {
    if (!DruidParser.bracketed(node)) {
      throw new InvalidRule(
          "A condition is used as an operand, and it is unclear where it ends.",
          "Put brackets round the part that comes first.");
    }
  }
}
