package dev.sluice.planning;

import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An entry's table on the target server: finds the DDL that it needs, and runs it. */
record TargetTable(Session session, TableEntry entry) {
  private static final Logger LOG = LoggerFactory.getLogger(TargetTable.class);

  /**
   * Writes nothing.
   *
   * @param comment that of the table, if it has to be created
   */
  TargetChange fit(
      Draft draft, @Nullable TableSchema present, @Nullable Plan previous, String comment) {
    TableName name = entry.to();
    if (!Grants.allowWriting(session, name, draft.key().get(0).name(), present == null)) {
      throw refusal(
          "The target account may not write " + name + ".",
          Grants.remedy(session, "ALL", TableName.quote(name.database()) + ".*"));
    }
    if (present == null) {
      return NewTarget.create(
          draft, name, comment, new Catalog(session).hasDatabase(name.database()));
    }
    TargetChange renamed = KeyRename.follow(draft, present, previous);
    Function<Column, String> attributes =
        column -> new CreateStatement(session, name).attributes(column);
    return renamed.then(
        new ExistingTarget(entry, draft, renamed.result(), previous, attributes).alter());
  }

  void shape(String statement) {
    LOG.info("{}: {}", entry.destination(), describe(statement));
    try {
      session.executeWithoutTimeout(statement);
    } catch (DatabaseException e) {
      // Class 08 is a lost connection, which says nothing against the statement.
      if (e.state().startsWith("08")) {
        throw e;
      }
      throw refusal(
          "The target refused to shape " + entry.to() + ": " + e.getMessage() + ".",
          "Mend that, or adapt this statement and run it: " + statement);
    }
  }

  private String describe(String statement) {
    if (statement.startsWith("CREATE TABLE")) {
      return entry.sink() == null ? "creating it" : "creating its mirror";
    }
    return statement.startsWith("CREATE DATABASE") ? "creating its database" : statement;
  }

  private Refusal refusal(String cause, String remedy) {
    return new Refusal(entry.problem("to", cause, remedy));
  }
}
