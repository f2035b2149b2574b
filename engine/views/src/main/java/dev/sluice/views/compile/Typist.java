package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.program.Evaluation;
import dev.sluice.views.program.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;

/**
 * Has the server check a SELECT and type its columns, over temporary tables that stand for its own.
 */
public final class Typist implements AutoCloseable {
  /** The server has no database in which the account may create a temporary table. */
  public static final class Homeless extends RuntimeException {
    private static final long serialVersionUID = 1;

    Homeless() {
      super("The target account may not create temporary tables. Grant it ALL on sluice.*.");
    }
  }

  /** Some servers refuse a table without a primary key, or add one of their own. */
  private static final String KEY = "_sluice_row INT AUTO_INCREMENT PRIMARY KEY";

  private final Session session;
  private final String database;

  public Typist(Account target) {
    this.session = Evaluation.asWritten(Session.open(target));
    List<String> databases = new ArrayList<>(List.of(StoreSchema.DATABASE));
    databases.addAll(
        session.list(
            Sql.of("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA LIMIT 20"),
            row -> row.getString(1)));
    this.database = databases.stream().filter(this::takesTemporaryTables).findFirst().orElse("");
  }

  boolean isMariaDb() {
    return session.isMariaDb();
  }

  /**
   * Takes SQL from {@link Printer#MARKED}, and each relation's columns by its number. Each mention
   * gets a table of its own, since MySQL opens a temporary table only once in a statement.
   */
  List<Field> type(String select, IntFunction<List<Field>> columns) {
    if (database.isEmpty()) {
      throw new Homeless();
    }
    List<String> made = new ArrayList<>(List.of(name("result")));
    try {
      String sql =
          Printer.MARK
              .matcher(select)
              .replaceAll(
                  mark -> {
                    String table = name("table" + made.size());
                    made.add(table);
                    session.execute(
                        columns.apply(Integer.parseInt(mark.group(1))).stream()
                            .map(Field::definition)
                            .collect(
                                joining(
                                    ", ",
                                    "CREATE TEMPORARY TABLE " + table + " (" + KEY + ", ",
                                    ")")));
                    return Matcher.quoteReplacement(table + mark.group(2));
                  });
      session.execute(
          "CREATE TEMPORARY TABLE " + made.get(0) + " (" + KEY + ") AS " + sql + " LIMIT 0");
      return session.list(
          Sql.of("SHOW FULL COLUMNS FROM " + made.get(0) + " WHERE Field <> '_sluice_row'"),
          row -> new Field(row.getString(1), row.getString(2), row.getString(3), true, false));
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      throw new Refusal(
          "The target server refuses the SELECT: " + e.getMessage() + ".",
          "Try it in a client of that server.");
    } finally {
      session.execute("DROP TEMPORARY TABLE IF EXISTS " + String.join(", ", made));
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private String name(String table) {
    return new TableName(database, "sluice_" + table).sql();
  }

  private boolean takesTemporaryTables(String candidate) {
    try {
      session.execute(
          "CREATE TEMPORARY TABLE " + TableName.quote(candidate) + ".sluice_probe (" + KEY + ")");
      return true;
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      return false;
    }
  }
}
