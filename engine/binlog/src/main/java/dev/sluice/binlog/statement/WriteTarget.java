package dev.sluice.binlog.statement;

import dev.sluice.core.schema.TableName;
import java.util.Optional;
import java.util.Set;

/** Finds the table that an INSERT, REPLACE, UPDATE or DELETE writes, in its one-table form. */
final class WriteTarget {
  private static final Set<String> MODIFIERS =
      Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO", "FROM");

  private WriteTarget() {}

  /** Takes the tokens after the verb. */
  static Optional<TableName> of(String verb, Tokens tokens, String defaultDatabase) {
    Tokens.Token name = tokens.next();
    while (MODIFIERS.contains(name.keyword())) {
      name = tokens.next();
    }
    String database = defaultDatabase;
    Tokens.Token after = tokens.next();
    if (after.type() == Tokens.Type.DOT || after.type() == Tokens.Type.LOOSE_DOT) {
      database = name.text();
      name = tokens.next();
      after = tokens.next();
    }
    boolean alone =
        switch (verb) {
          case "UPDATE" -> after.keyword().equals("SET");
          case "DELETE" ->
              after.type() == Tokens.Type.END
                  || Set.of("WHERE", "ORDER", "LIMIT").contains(after.keyword());
          default -> true;
        };
    return name.isName() && alone
        ? Optional.of(new TableName(database, name.text()))
        : Optional.empty();
  }
}
