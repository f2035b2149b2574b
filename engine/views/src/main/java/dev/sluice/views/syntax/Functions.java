package dev.sluice.views.syntax;

import dev.sluice.core.problem.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses what could change a view's result while no row changes, or do more than read. */
final class Functions {
  private static final Pattern CLOCK_WORD =
      Pattern.compile("CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?|UTC_(DATE|TIME|TIMESTAMP)");
  private static final Pattern CLOCK = Pattern.compile("NOW|SYSDATE|CURDATE|CURTIME");
  private static final Pattern UNSTEADY =
      Pattern.compile(
          "RAND|RANDOM_BYTES|UUID(_SHORT|_V\\d)?|SYS_GUID|ENCRYPT|DES_(EN|DE)CRYPT|SLEEP|BENCHMARK|LOAD_FILE|\\w+_LOCKS?"
              + "|LAST_INSERT_ID|ROW_COUNT|FOUND_ROWS|CONNECTION_ID|(SESSION_|SYSTEM_)?USER|DATABASE|SCHEMA|VERSION"
              + "|(NEXT|LAST|SET)VAL|ROWNUM|DEFAULT|VALUES?|MATCH|\\w+_WAIT|WAIT_\\w+|BINLOG_GTID_POS|PS_\\w+|SYS_\\w+");

  private static final Pattern CLOCK_LITERAL =
      Pattern.compile(
          "(?i)(\\w?'|\\$\\w*\\$)[\\s\\d:.]*(now|today|tomorrow|yesterday)\\b([\\s\\d:.+-]|utc|gmt|z|[ap]m|\\w+/\\w+)*+['$].*");

  private Functions() {}

  /** Takes a token, and the node after it if there is one. */
  static void check(Token token, @Nullable Node next, Grammar grammar) {
    String word =
        token.kind() == Token.Kind.NAME && next instanceof Node.Paren
            ? token.name().toUpperCase(Locale.ROOT)
            : token.keyword();
    List<Node> arguments = next instanceof Node.Paren paren ? paren.inside() : null;
    boolean postgres = grammar == Grammar.POSTGRESQL;
    if (postgres && CLOCK_LITERAL.matcher(token.text()).matches()) {
      throw new Refusal(
          "As a date, " + token.text() + " changes while no row does.",
          "Use CURDATE() in a keep or set rule of a table's entry. If you mean the text, join two parts of it with ||.");
    }
    if (postgres && token.is("ARRAY") && arguments != null) {
      throw new Refusal(
          "ARRAY of a subquery is not kept live.",
          "Write (SELECT array_agg(x ORDER BY y) FROM ...).");
    }
    if (token.is("DISTINCT") && next != null && next.is("ON")) {
      throw new Refusal(
          "DISTINCT ON is not kept live.", "Use one-per, or ROW_NUMBER in a derived table.");
    }
    if (CLOCK_WORD.matcher(word).matches()
        || (word.equals("AGE") && arguments != null && Nodes.commas(arguments).size() == 1)
        || (arguments != null
            && (CLOCK.matcher(word).matches()
                || (word.equals("UNIX_TIMESTAMP") && arguments.isEmpty())))) {
      throw new Refusal(
          word + " changes while no row does.",
          "Use CURDATE() in a keep or set rule of a table's entry, and read that table.");
    }
    if (token.is("CURRENT_USER", "CURRENT_ROLE")
        || (token.is("NEXT", "PREVIOUS") && next != null && next.is("VALUE"))
        || (arguments != null && UNSTEADY.matcher(word).matches())) {
      throw new Refusal(
          word + " does not give the same result for the same rows.",
          "Compute the value from the rows alone.");
    }
    if (arguments != null && token.parts().size() > 1) {
      throw new Refusal(
          token.text() + " is a stored function, which may read or write anything.",
          "Write its expression in the SELECT.");
    }
    if (token.is("INTO", "PROCEDURE", "LOCK", ";")
        || (token.is("FOR") && next != null && next.is("UPDATE", "SHARE", "SYSTEM_TIME"))) {
      throw new Refusal(
          "A view is one SELECT that only reads, and this one has " + word + ".",
          "Remove that part.");
    }
    if (token.is("ROLLUP")
        || (token.is("CUBE") && arguments != null)
        || (token.is("GROUPING") && next != null && next.is("SETS"))) {
      throw new Refusal(
          word + " is not kept live.", "Write each level as a SELECT, and join them by UNION ALL.");
    }
  }
}
