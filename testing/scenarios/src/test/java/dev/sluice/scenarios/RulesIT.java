package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.sandbox.SandboxException;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rules through the whole pipeline, and rows and tables that the target refuses. */
class RulesIT {
  private static final String KEEP =
      "status IN ('active', 'new') AND email LIKE '%@%' AND NOT (note = 'test') AND seen >= '2024-01-01'";
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    for (String table : List.of("narrow", "locked", "broken", "guarded", "frozen")) {
      db.createUsers(table, 20);
    }
    db.sql(
        """
        CREATE TABLE raw.customer (id INT PRIMARY KEY, status VARCHAR(10), email VARCHAR(40), net DECIMAL(10,2), note VARCHAR(10), seen TIMESTAMP NULL, password VARCHAR(20));
        CREATE TABLE clean.narrow (id SMALLINT PRIMARY KEY, name VARCHAR(3) CHARACTER SET latin1 NOT NULL, age INT CHECK (age < 100));
        CREATE TABLE raw.lossy (id INT PRIMARY KEY, price DECIMAL(6,2), at DATETIME(3), word VARCHAR(9), digits VARCHAR(9));
        CREATE TABLE clean.lossy (id INT PRIMARY KEY, price DECIMAL(6,1), at DATETIME, word VARCHAR(3), digits INT);
        CREATE TABLE raw.sums (id INT PRIMARY KEY, n BIGINT);
        """);
    sluice =
        new Sluice(
                db,
                Sluice.users("narrow")
                    + Sluice.users("locked")
                    + Sluice.users("broken")
                    + Sluice.users("guarded")
                    + Sluice.users("frozen")
                    + Sluice.copy("lossy")
                    + """
                    - {from: raw.sums, to: clean.sums, set: {twice: n * 2}}
                    - from: raw.customer
                      to: clean.customer
                      keep:
                        wanted: KEEP
                      set:
                        email: LOWER(TRIM(email))
                        gross: ROUND(net * 1.19, 2)
                        day: DATE(seen)
                        token: SHA2(email, 256)
                      omit: [password]
                    """
                        .replace("KEEP", KEEP))
            .start()
            .awaitCalm();
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  void rulesGiveTheDatabasesAnswerAndAnOmittedColumnReachesNothing() {
    db.sql(
        """
        INSERT INTO raw.customer VALUES (1, 'ACTIVE', ' A@Example.org ', 0.50, '', '2024-01-01 02:00:00', 'hunter2'), (2, 'active', 'b@example.org', NULL, NULL, '2024-06-01', 'hunter2'),
          (3, 'new ', 'é@example.org', -0.50, 'ok', '2024-06-01', 'hunter2'), (4, 'new', 'd@example.org', 1, 'Test', '2024-06-01', 'hunter2'), (5, 'new', 'e@x', 1, '', '2023-12-31 23:00:00', 'hunter2')
        """);

    db.awaitEqual(
        "SELECT id, status, LOWER(TRIM(email)), net, note, seen, ROUND(net * 1.19, 2), DATE(seen), SHA2(email, 256) FROM raw.customer WHERE "
            + KEEP,
        "SELECT * FROM clean.customer");
    assertThat(sluice.expect(0, "tail", "--from-beginning", "--no-follow"))
        .contains("A@Example.org")
        .doesNotContain("password", "hunter2");
  }

  @Test
  void aRefusedRowIsListedLeavesNoStaleCopyAndComesWhenGood() {
    db.sql(
        """
        UPDATE raw.narrow SET name = 'too long' WHERE id = 10; UPDATE raw.narrow SET name = '中' WHERE id = 11; UPDATE raw.narrow SET name = NULL WHERE id = 12;
        UPDATE raw.narrow SET age = 200 WHERE id = 13; UPDATE raw.narrow SET name = 'ok' WHERE id = 14; INSERT INTO raw.narrow VALUES (99999, 'far', 20), (30, 'dropped', 1);
        """);

    db.awaitEqual(
        "SELECT * FROM raw.narrow WHERE id BETWEEN 14 AND 20", "SELECT * FROM clean.narrow");
    db.awaitRows(List.of("5"), "SELECT COUNT(*) FROM sluice.rejects WHERE target = 'clean.narrow'");
    assertThat(sluice.expect(0, "rejects", "--table", "narrow"))
        .contains(
            "id=10  name: The value is too long",
            "id=11  name:",
            "id=12  name:",
            "id=13",
            "id=99999  id:",
            "5 reject(s)")
        .doesNotContain("中", "id=30");
    assertThat(sluice.expect(0, "verify", "--table", "narrow")).contains("right", "5 refused");
    assertThat(sluice.expect(0, "explain", "narrow", "10"))
        .contains("reject:   name: The value is too long");

    db.sql(
        "UPDATE raw.narrow SET name = 'a', age = 20 WHERE id IN (11, 12); UPDATE raw.narrow SET age = 1 WHERE id = 13; DELETE FROM raw.narrow WHERE id = 99999; ALTER TABLE clean.narrow MODIFY name VARCHAR(20)");
    db.awaitUsers("narrow");
    db.awaitRows(List.of(), "SELECT shown_key FROM sluice.rejects WHERE target = 'clean.narrow'");
  }

  @Test
  void whatTheServerWouldRoundInSilenceIsRefusedAndSoIsARowThatARuleFailsOn() {
    db.sql(
        """
        INSERT INTO raw.lossy VALUES (1, 1.50, '2024-01-01', 'abc', '12'), (2, 1.55, NULL, NULL, NULL), (3, NULL, '2024-01-01 00:00:00.5', NULL, NULL), (4, NULL, NULL, 'abc  ', NULL), (5, NULL, NULL, NULL, '1.5');
        INSERT INTO raw.sums VALUES (1, 2), (2, 9223372036854775807);
        """);

    db.awaitRows(List.of("1|1.5|2024-01-01 00:00:00|abc|12"), "SELECT * FROM clean.lossy");
    db.awaitRows(List.of("1|2|4"), "SELECT * FROM clean.sums");
    db.awaitRows(
        List.of("id=2|price", "id=2|twice", "id=3|at", "id=4|word", "id=5|digits"),
        "SELECT shown_key, column_name FROM sluice.rejects WHERE target IN ('clean.lossy', 'clean.sums')");
  }

  @Test
  void aLockTimeoutAndALostConnectionAreRetriedAndRejectNothing() throws SQLException {
    db.rows("SELECT ID FROM information_schema.PROCESSLIST WHERE USER = 'writer'")
        .forEach(
            id -> {
              try {
                db.sql("KILL " + id);
              } catch (SandboxException e) {
                // It ended by itself, after an earlier one was killed.
              }
            });
    db.sql("UPDATE raw.locked SET name = 'sooner'");
    db.awaitUsers("locked");
    try (Connection holder = db.database().connect();
        Statement statement = holder.createStatement()) {
      statement.execute("BEGIN; SELECT * FROM sluice.counts FOR UPDATE");
      db.sql("UPDATE raw.locked SET name = 'later'");
      sluice.awaitTrouble("Lock wait timeout");
      assertThat(sluice.expect(1, "status")).contains("being retried");
      assertThat(db.rows("SELECT * FROM sluice.rejects WHERE target = 'clean.locked'")).isEmpty();
    }
    db.awaitUsers("locked");
    sluice.awaitCalm();
  }

  @Test
  void aTargetThatWouldRefuseEveryRowStopsAloneAndLosesNothing() {
    List<String> before = db.rows("SELECT id, name, age FROM clean.broken");
    db.sql(
        "ALTER TABLE clean.broken ADD COLUMN needed INT NOT NULL; UPDATE raw.broken SET name = 'changed'; UPDATE raw.locked SET age = age + 1");

    sluice.awaitState("broken", TableReport.State.STOPPED);
    db.sql("DELETE FROM raw.broken WHERE id = 15");
    db.awaitUsers("locked");
    assertThat(sluice.expect(1, "status")).contains("clean.broken: stopped", "needed");
    assertThat(db.rows("SELECT id, name, age FROM clean.broken")).isEqualTo(before);

    db.sql("ALTER TABLE clean.broken MODIFY needed INT NULL");
    db.awaitUsers("broken");
    sluice.awaitCalm().expect(0, "status");
  }

  @Test
  void aFaultThatOnlyAWriteShowsKeepsTheTableStoppedUntilItIsMended() {
    db.sql(
        "CREATE TRIGGER clean.guard BEFORE INSERT ON clean.guarded FOR EACH ROW INSERT INTO clean.absent VALUES (1); UPDATE raw.guarded SET name = 'changed'");

    sluice.awaitState("guarded", TableReport.State.STOPPED);
    assertThat(sluice.expect(1, "status")).contains("refuses every row", "absent");
    assertThat(db.value("SELECT COUNT(*) FROM clean.guarded")).isEqualTo("11");

    db.sql("DROP TRIGGER clean.guard");
    db.awaitUsers("guarded");
    sluice.awaitCalm();
  }

  @Test
  void aTriggerThatRefusesEveryRowStopsTheTableAndOneThatChoosesRejects() {
    String rejects = "SELECT shown_key FROM sluice.rejects WHERE target = 'clean.frozen'";
    List<String> before = db.rows("SELECT * FROM clean.frozen");
    db.sql(
        """
        CREATE TRIGGER clean.freeze AFTER UPDATE ON clean.frozen FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'private';
        CREATE TRIGGER clean.shut AFTER INSERT ON clean.frozen FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'private';
        UPDATE raw.frozen SET name = 'changed'
        """);

    sluice.awaitState("frozen", TableReport.State.STOPPED);
    assertThat(sluice.expect(1, "status")).contains("raises error 1644").doesNotContain("private");
    assertThat(db.rows("SELECT * FROM clean.frozen")).hasSize(11).isEqualTo(before);
    assertThat(db.rows(rejects)).isEmpty();

    db.sql(
        """
        CREATE TABLE clean.history (note INT NOT NULL);
        CREATE TRIGGER clean.record BEFORE INSERT ON clean.frozen FOR EACH ROW INSERT INTO clean.history VALUES (NULL)
        """);
    sluice.running().awaitOutput("raises error 1048");
    assertThat(db.rows("SELECT * FROM clean.frozen")).isEqualTo(before);

    db.sql(
        """
        CREATE TRIGGER clean.choose BEFORE INSERT ON clean.frozen FOR EACH ROW BEGIN IF NEW.age > 50 THEN SIGNAL SQLSTATE '45000'; END IF; END;
        DROP TRIGGER clean.freeze; DROP TRIGGER clean.shut; DROP TRIGGER clean.record
        """);
    db.awaitUsers("frozen");
    sluice.awaitCalm();
    db.sql("UPDATE raw.frozen SET age = 60 WHERE id = 15");
    db.awaitRows(List.of("id=15"), rejects);
    db.awaitEqual(
        "SELECT * FROM raw.frozen WHERE age BETWEEN 10 AND 50", "SELECT * FROM clean.frozen");
  }
}
