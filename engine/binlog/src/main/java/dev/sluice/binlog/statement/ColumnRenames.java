package dev.sluice.binlog.statement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds {@code CHANGE a b}, {@code RENAME COLUMN a TO b} and {@code DROP a} in an ALTER TABLE. */
final class ColumnRenames {
  private static final Set<String> FILLERS = Set.of("COLUMN", "IF", "EXISTS", "TO");

  /** What else an ALTER can drop. */
  private static final Set<String> NO_COLUMNS =
      Set.of(
          "CHECK",
          "CONSTRAINT",
          "DEFAULT",
          "FOREIGN",
          "INDEX",
          "KEY",
          "PARTITION",
          "PRIMARY",
          "SYSTEM");

  /** New names by old names. */
  final Map<String, String> renamed = new HashMap<>();

  final List<String> dropped = new ArrayList<>();

  ColumnRenames(Tokens tokens) {
    String previous = "";
    for (Tokens.Token token = tokens.next();
        token.type() != Tokens.Type.END;
        token = tokens.next()) {
      if (token.keyword().equals("CHANGE")
          || (previous.equals("RENAME") && token.keyword().equals("COLUMN"))) {
        renamed.put(nextName(tokens), nextName(tokens));
      } else if (previous.equals("DROP") && !NO_COLUMNS.contains(token.keyword())) {
        dropped.add(FILLERS.contains(token.keyword()) ? nextName(tokens) : token.text());
      }
      previous = token.keyword();
    }
  }

  private static String nextName(Tokens tokens) {
    Tokens.Token token = tokens.next();
    while (FILLERS.contains(token.keyword())) {
      token = tokens.next();
    }
    return token.text();
  }

  /** The names that lost their columns. */
  List<String> lost() {
    return Stream.concat(dropped.stream(), renamed.keySet().stream().sorted()).toList();
  }
}
