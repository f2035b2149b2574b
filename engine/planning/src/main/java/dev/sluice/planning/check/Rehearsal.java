package dev.sluice.planning.check;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Grants;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.planning.Proposal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Asks the target whether it can hold a new table, by creating a temporary one. That belongs to
 * this session alone, and is not logged.
 */
record Rehearsal(Session target) {
  /** Names, keys, columns and rows that are too long or too many. Other errors may not recur. */
  private static final Set<Integer> LIMITS =
      Set.of(1059, 1069, 1070, 1071, 1074, 1103, 1117, 1118, 1166, 1167, 1170, 1709);

  private static final int NO_SUCH_DATABASE = 1049;

  Optional<Problem> check(TableEntry entry, Proposal proposal) {
    String creating = "CREATE TABLE " + entry.to().sql();
    for (String statement : proposal.statements()) {
      if (statement.startsWith(creating)) {
        return refusal(entry.to(), statement.substring(creating.length()))
            .map(
                cause ->
                    entry.problem(
                        "to",
                        "The target cannot create " + entry.to() + ": " + cause + ".",
                        "Omit some columns, narrow them with LEFT or CAST under set, or create the table yourself with TEXT columns."));
      }
    }
    return Optional.empty();
  }

  /** MySQL wants the database to exist, so any other that the account may use will do. */
  private Optional<String> refusal(TableName table, String body) {
    Set<String> databases = new LinkedHashSet<>(List.of(table.database()));
    databases.addAll(
        target.list(
            Sql.of("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA LIMIT 20"),
            row -> row.getString(1)));
    for (String database : databases) {
      String name = new TableName(database, table.table()).sql();
      try {
        target.execute("CREATE TEMPORARY TABLE " + name + body);
        target.execute("DROP TEMPORARY TABLE " + name);
        return Optional.empty();
      } catch (DatabaseException e) {
        if (e.connectionLost()) {
          throw e;
        }
        if (e.code() != NO_SUCH_DATABASE && !Grants.denied(e)) {
          return Optional.ofNullable(e.getMessage()).filter(any -> LIMITS.contains(e.code()));
        }
      }
    }
    return Optional.empty();
  }
}
