package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever holds up one table, another goes on. Each disturbance lasts until that has been seen.
 */
class NeighboursIT {
  private static Server db;
  private static Sluice sluice;
  private static int beats;

  @BeforeAll
  static void start() {
    db = Server.shared();
    List<String> users = List.of("locked", "row_locked", "unread", "altered");
    users.forEach(table -> db.createUsers(table, 1_000));
    db.sql(
        """
        CREATE TABLE raw.busy (id INT PRIMARY KEY);
        CREATE TABLE raw.bad (id INT PRIMARY KEY, note VARCHAR(40)); CREATE TABLE clean.bad (id INT PRIMARY KEY, note VARCHAR(3));
        """);
    sluice =
        new Sluice(
                db,
                users.stream().map(Sluice::users).collect(joining())
                    + Sluice.copy("busy")
                    + Sluice.copy("bad"))
            .set("lanes", "1")
            .start()
            .awaitCalm();
  }

  @AfterAll
  static void stop() {
    try (Sluice ending = sluice) {
      assertThat(ending.runLog()).doesNotContain("keeps trying");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "locked, LOCK TABLES clean.locked READ",
    "row_locked, SELECT * FROM clean.row_locked WHERE id = 30 FOR UPDATE"
  })
  void aLockedTarget(String table, String lock) throws SQLException {
    whileHolding(
        lock,
        () -> {
          db.sql(
              "UPDATE raw.%1$s SET age = age + 1; DELETE FROM raw.%1$s WHERE id > 900"
                  .formatted(table));
          awaitAnotherTable();
          awaitDetail(table, "because its target is locked");
          assertThat(sluice.report().lagSeconds()).isPositive();
          db.sql("UPDATE raw." + table + " SET id = -id WHERE id < 50");
          awaitAnotherTable();
        });
    awaitRightWithoutAScan(table);
  }

  @Test
  void aLockedSourceWhoseRowsMustBeRead() throws SQLException {
    whileHolding(
        "LOCK TABLES raw.unread WRITE; SET binlog_row_image = 'MINIMAL'; UPDATE raw.unread SET age = age + 1; COMMIT",
        () -> {
          awaitDetail("unread", "its source table is locked");
          awaitAnotherTable();
        });
    awaitRightWithoutAScan("unread");
  }

  @Test
  void aTargetAlterThatWaitsForAReaderLetsOtherReadersPass() throws SQLException {
    whileHolding(
        "SELECT COUNT(*) FROM clean.altered",
        () -> {
          db.sql(
              "ALTER TABLE raw.altered MODIFY name VARCHAR(300); UPDATE raw.altered SET name = REPEAT('x', 300) WHERE id < 50");
          awaitDetail("altered", "waits for a lock");
          awaitAnotherTable();
          assertThat(db.rows("SELECT id FROM clean.altered WHERE id = 30")).containsExactly("30");
        });
    awaitRightWithoutAScan("altered");
  }

  @Test
  void manyRefusedRows() {
    int rows = 6_000;
    db.sql(
        "INSERT INTO raw.bad SELECT n, IF(n % 10 = 0, 'ok', 'far too long') FROM "
            + Server.numbers(rows)
            + "; INSERT INTO raw.busy VALUES (-1)");
    // The other table's row must not have waited for the refusals.
    Wait.until("the other table's row")
        .pollInterval(Duration.ofMillis(10))
        .until(() -> !db.rows("SELECT id FROM clean.busy WHERE id = -1").isEmpty());
    assertThat(db.rows("SELECT 1 FROM sluice.deferred WHERE target = 'clean.bad'")).isNotEmpty();

    db.awaitEqual("SELECT * FROM raw.bad WHERE note = 'ok'", "SELECT * FROM clean.bad");
    db.awaitRows(List.of("" + rows * 9 / 10), "SELECT COUNT(*) FROM sluice.rejects");
    db.sql("DELETE FROM raw.bad");
    db.awaitRows(List.of("0"), "SELECT COUNT(*) FROM sluice.rejects");
  }

  private static void whileHolding(String lock, Runnable meanwhile) throws SQLException {
    try (Connection connection = db.database().connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET autocommit = 0; " + lock);
      meanwhile.run();
    }
  }

  private static void awaitAnotherTable() {
    db.sql("INSERT INTO raw.busy VALUES (" + ++beats + ")");
    db.awaitEqual("SELECT * FROM raw.busy", "SELECT * FROM clean.busy");
  }

  private static void awaitDetail(String table, String text) {
    Wait.until(text).untilAsserted(() -> assertThat(sluice.table(table).detail()).contains(text));
  }

  private static void awaitRightWithoutAScan(String table) {
    db.awaitUsers(table);
    assertThat(sluice.awaitCalm().table(table).passes()).isZero();
  }
}
