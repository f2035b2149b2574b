package dev.sluice.binlog.statement;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds {@code CHANGE a b} and {@code RENAME COLUMN a TO b}, which no later look at a schema shows.
 */
final class ColumnRenames {
  private static final Set<String> FILLERS = Set.of("COLUMN", "IF", "EXISTS", "TO");

  private ColumnRenames() {}

  /** New names by old names. */
  static Map<String, String> in(Tokens tokens) {
    Map<String, String> renames = new HashMap<>();
    String previous = "";
    for (Tokens.Token token = tokens.next();
        token.type() != Tokens.Type.END;
        token = tokens.next()) {
      if (token.keyword().equals("CHANGE")
          || (previous.equals("RENAME") && token.keyword().equals("COLUMN"))) {
        renames.put(nextName(tokens), nextName(tokens));
      }
      previous = token.keyword();
    }
    return renames;
  }

  private static String nextName(Tokens tokens) {
    Tokens.Token token = tokens.next();
    while (FILLERS.contains(token.keyword())) {
      token = tokens.next();
    }
    return token.text();
  }
}
