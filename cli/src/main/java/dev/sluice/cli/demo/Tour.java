package dev.sluice.cli.demo;

import dev.sluice.cli.shell.Shutdown;
import dev.sluice.core.pipeline.Account;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.time.Duration;
import java.util.List;

/** Makes a few changes to the dirty table, and shows both tables after each. */
final class Tour implements AutoCloseable {
  private record Step(String remark, String statement) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(
              "New rows are trimmed, and one is too young",
              "INSERT INTO raw.t_user (name, age) VALUES ('  Ada ', 36), ('Bo', 7)"),
          new Step(
              "A row that comes to pass the rule appears",
              "UPDATE raw.t_user SET age = 11 WHERE id = 3"),
          new Step(
              "A row that no longer passes it leaves no stale copy",
              "UPDATE raw.t_user SET age = 9 WHERE id = 2"),
          new Step("Neither does a deleted one", "DELETE FROM raw.t_user WHERE id = 1"),
          new Step("Even a TRUNCATE, which logs no row, is followed", "TRUNCATE raw.t_user"));

  private static final String RAW = "SELECT id, name, age FROM raw.t_user ORDER BY id";
  private static final String CLEAN = "SELECT id, name, age FROM clean.t_user ORDER BY id";
  private static final String PROMISED =
      "SELECT id, TRIM(name), age FROM raw.t_user WHERE age >= 10 ORDER BY id";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Session session;

  Tour(Account root) {
    session = Session.open(root);
  }

  void play() throws InterruptedException {
    System.out.println("\nThe rules: keep age >= 10, and set name to TRIM(name).");
    awaitCleanTable();
    showTables();
    for (Step step : STEPS) {
      System.out.println("\n" + step.remark() + ":\n  " + step.statement() + ";");
      session.execute(step.statement());
      awaitCleanTable();
      showTables();
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private void awaitCleanTable() throws InterruptedException {
    long start = System.nanoTime();
    while (!isClean()) {
      if (Shutdown.isRequested()) {
        throw new InterruptedException();
      }
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("clean.t_user has not caught up in two minutes.");
      }
      Thread.sleep(10);
    }
  }

  private boolean isClean() {
    try {
      return rows(CLEAN).equals(rows(PROMISED));
    } catch (DatabaseException e) {
      if (e.missingOrDenied()) {
        return false;
      }
      throw e;
    }
  }

  private void showTables() {
    System.out.println("    raw.t_user    " + show(RAW));
    System.out.println("    clean.t_user  " + show(CLEAN));
  }

  private String show(String query) {
    List<String> rows = rows(query);
    return rows.isEmpty() ? "no rows" : String.join(" ", rows);
  }

  private List<String> rows(String query) {
    return session.list(
        Sql.of(query),
        row -> "(%s, '%s', %s)".formatted(row.getString(1), row.getString(2), row.getString(3)));
  }
}
