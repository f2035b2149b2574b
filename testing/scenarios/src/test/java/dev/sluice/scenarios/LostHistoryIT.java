package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Sluice relies on is taken from it, and each loss is detected and reconciled. */
class LostHistoryIT {
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    db.createUsers("t_user", 10_000);
    db.sql(
        "CREATE TABLE raw.secrets (id INT PRIMARY KEY, note VARCHAR(20), password VARCHAR(20)); INSERT INTO raw.secrets VALUES (1, 'note', 'secret')");
    db.sql(
        "CREATE TABLE raw.plain (id INT PRIMARY KEY, a INT, b INT); INSERT INTO raw.plain VALUES (1, 2, 3)");
    sluice =
        new Sluice(
                db,
                Sluice.users("t_user")
                    + Sluice.view("plain", "SELECT id, a FROM raw.plain")
                    + "- {from: raw.secrets, to: clean.secrets, omit: [password]}")
            .start();
  }

  @BeforeEach
  void awaitRight() {
    db.awaitUsers("t_user");
    sluice.awaitCalm();
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  private static void write() {
    db.sql(
        "UPDATE raw.t_user SET age = (age + 7) % 40; DELETE FROM raw.t_user ORDER BY id LIMIT 20");
  }

  @Test
  void aPurgedBinlogThatHeldARenameOfAnOmittedColumn() {
    sluice.stop();
    db.sql(
        "ALTER TABLE raw.secrets CHANGE password note VARCHAR(20), CHANGE note password VARCHAR(20)");
    // This looks like a swap too, but no entry hides a column here.
    db.sql("ALTER TABLE raw.plain MODIFY b INT AFTER id; UPDATE raw.plain SET a = 4");
    write();
    db.purgeBinlogs();
    sluice.start();
    db.awaitRows(List.of("1|4"), "SELECT id, a FROM clean.plain");

    db.awaitUsers("t_user");
    db.awaitRows(List.of("1"), "SELECT * FROM clean.secrets");
    assertThat(sluice.awaitCalm().expect(0, "status"))
        .containsPattern("Last error: .*reconciles every table");
  }

  @Test
  void aResetBinlogThatHasGrownPastTheOldPosition() {
    db.resetBinlogs();
    write();
    awaitRight();
    sluice.stop();
    db.sql("UPDATE raw.t_user SET name = 'lost' WHERE id % 3 = 0");
    db.resetBinlogs();
    write();
    write();
    sluice.start();

    db.awaitUsers("t_user");
  }

  @Test
  void aDeletedDataDirAndThenAChangedLaneCount() {
    sluice.kill();
    write();
    Scratch.delete(sluice.dataDir());
    sluice.start();
    db.awaitUsers("t_user");

    try (Churn churn = Churn.users(db, "t_user", 10_000)) {
      churn.awaitMore(200);
      sluice.kill();
      sluice.set("lanes", "3").start();
    }
    db.awaitUsers("t_user");
  }

  @Test
  void aTargetRestoredFromABackup() {
    db.sql(
        """
        CREATE TABLE raw.backup_rows LIKE clean.t_user; INSERT INTO raw.backup_rows SELECT * FROM clean.t_user;
        CREATE TABLE raw.backup_marks LIKE sluice.checkpoints; INSERT INTO raw.backup_marks SELECT * FROM sluice.checkpoints;
        """);
    write();
    awaitRight();

    db.sql(
        "BEGIN; DELETE FROM clean.t_user; INSERT INTO clean.t_user SELECT * FROM raw.backup_rows; REPLACE INTO sluice.checkpoints SELECT * FROM raw.backup_marks; COMMIT");

    db.awaitUsers("t_user");
  }

  @Test
  void aDroppedSluiceDatabaseWhileRunning() {
    db.sql("ALTER TABLE raw.secrets ADD copy VARCHAR(20) DEFAULT 'secret'; DROP DATABASE sluice");
    write();
    db.awaitUsers("t_user");
    sluice.awaitCalm();
    assertThat(db.rows("SELECT * FROM clean.secrets")).noneMatch(row -> row.contains("secret"));
  }
}
