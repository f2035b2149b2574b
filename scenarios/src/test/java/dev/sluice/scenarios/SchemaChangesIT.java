package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** DDL on the source, live and while Sluice is stopped. */
class SchemaChangesIT {
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    List<String> tables =
        List.of(
            "grown",
            "shrunk",
            "swapped",
            "unlogged",
            "dropped",
            "ruled",
            "stopped",
            "bystander",
            "rekeyed",
            "emptied",
            "hurried",
            "paused");
    tables.forEach(table -> db.createUsers(table, 60));
    db.sql(
        """
        CREATE TABLE raw.secrets (id INT PRIMARY KEY, note VARCHAR(20), password VARCHAR(20));
        CREATE TABLE raw.ghosted LIKE raw.secrets; INSERT INTO raw.ghosted VALUES (1, 'note', 'secret');
        CREATE TABLE clean.secrets (id INT PRIMARY KEY, note VARCHAR(20));
        ALTER TABLE raw.rekeyed ADD KEY (age, name), ADD price DOUBLE(8,2);
        CREATE TABLE clean.written (note VARCHAR(20));
        CREATE TRIGGER clean.on_insert BEFORE INSERT ON clean.secrets FOR EACH ROW INSERT INTO clean.written VALUES (NEW.note);
        CREATE TABLE raw.retyped (id INT PRIMARY KEY, n TINYINT NOT NULL, e ENUM('a','b'), t VARCHAR(5) CHARACTER SET latin1, d DECIMAL(5,2), x INT, at DATETIME);
        CREATE TABLE clean.retyped LIKE raw.retyped; ALTER TABLE clean.retyped MODIFY n TINYINT NOT NULL DEFAULT 7 COMMENT 'mine';
        INSERT INTO raw.retyped VALUES (1, 1, 'a', 'é', 123.45, 5, '2024-01-01 02:00:00');
        """);
    sluice =
        new Sluice(
                db,
                tables.stream().map(Sluice::users).collect(joining())
                    + Sluice.copy("retyped")
                    + "- {from: raw.ghosted, to: clean.ghosted, omit: [password]}\n"
                    + "- {from: raw.secrets, to: clean.secrets, omit: [password]}")
            .start()
            .awaitCalm();
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  void addedAndWidenedColumnsReachOldRowsUnderWrites() {
    try (Churn churn = Churn.users(db, "grown", 60)) {
      for (String change :
          List.of(
              "ADD city VARCHAR(10) DEFAULT 'Rome' AFTER id",
              "MODIFY name VARCHAR(200)",
              "MODIFY age BIGINT FIRST",
              "ADD `commit` INT NOT NULL DEFAULT 3")) {
        churn.awaitMore(100);
        db.sql("ALTER TABLE raw.grown " + change);
      }
    }
    db.sql("INSERT INTO raw.grown (id, name, age) VALUES (100, REPEAT('x', 200), 9000000000)");

    db.awaitEqual(
        "SELECT id, city, name, age, `commit` FROM raw.grown WHERE age >= 10",
        "SELECT id, city, name, age, `commit` FROM clean.grown");
  }

  @Test
  void ddlThatComesWhileTheTargetIsBeingAlteredIsFollowedToo() {
    for (int i = 0; i < 25; i++) {
      db.sql(
          "ALTER TABLE raw.hurried ADD c%d VARCHAR(1); ALTER TABLE raw.hurried MODIFY c%1$d VARCHAR(2)"
              .formatted(i));
    }
    String columns = IntStream.range(0, 25).mapToObj(i -> "c" + i).collect(joining(", "));
    db.sql("UPDATE raw.hurried SET " + columns.replace(",", " = 'ab',") + " = 'ab'");

    db.awaitEqual(
        "SELECT id, " + columns + " FROM raw.hurried WHERE age >= 10",
        "SELECT id, " + columns + " FROM clean.hurried");
  }

  @Test
  void changedTypesOnlyEverWidenTheTarget() {
    db.sql(
        """
        ALTER TABLE raw.retyped MODIFY id BIGINT, MODIFY n TINYINT UNSIGNED NULL, MODIFY e ENUM('c','b','a'), MODIFY t VARCHAR(3) CHARACTER SET utf8mb4, MODIFY d DECIMAL(7,4), MODIFY x VARCHAR(4), MODIFY at TIMESTAMP NULL;
        INSERT INTO raw.retyped VALUES (9000000000, 255, 'c', '😀', 1.2345, 'text', NOW()), (2, NULL, NULL, NULL, NULL, NULL, NULL);
        """);

    db.awaitEqual("SELECT * FROM raw.retyped", "SELECT * FROM clean.retyped");
    assertThat(
            db.rows(
                "SELECT COLUMN_NAME, DATA_TYPE, CHARACTER_MAXIMUM_LENGTH, COLUMN_COMMENT FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'clean' AND TABLE_NAME = 'retyped' AND COLUMN_NAME IN ('n', 't')"))
        .containsExactly("n|smallint|null|mine", "t|varchar|5|");
  }

  @Test
  void aRenamedOrDroppedColumnStaysInTheTargetAndBecomesNullable() {
    db.sql("ALTER TABLE raw.shrunk ADD must INT NOT NULL DEFAULT 1");
    db.awaitEqual(
        "SELECT id, must FROM raw.shrunk WHERE age >= 10", "SELECT id, must FROM clean.shrunk");
    db.sql(
        "ALTER TABLE clean.shrunk MODIFY must INT NOT NULL; ALTER TABLE raw.shrunk DROP must, CHANGE name full_name VARCHAR(20); INSERT INTO raw.shrunk VALUES (100, 'new', 30)");

    db.awaitEqual(
        "SELECT * FROM raw.shrunk WHERE age >= 10", "SELECT id, full_name, age FROM clean.shrunk");
    assertThat(db.rows("SELECT id, name, must FROM clean.shrunk WHERE id IN (10, 100)"))
        .containsExactly("100|null|null", "10|p10|1");
  }

  @Test
  void anOnlineSchemaChangeSwapIsFollowed() {
    db.sql(
        """
        USE raw; CREATE TABLE _swapped_gho LIKE swapped; INSERT INTO _swapped_gho SELECT id, UPPER(name), age FROM swapped WHERE id <> 20;
        RENAME TABLE swapped TO _swapped_del, _swapped_gho TO swapped; DROP TABLE _swapped_del; INSERT INTO swapped VALUES (100, 'after', 30);
        """);

    db.awaitUsers("swapped");
  }

  @Test
  void aKeyThatIsRenamedOrRetypedAndAnIndexThatIsOutgrownStopNothing() {
    db.sql(
        "ALTER TABLE raw.rekeyed CHANGE id user_id BIGINT UNSIGNED, DROP KEY age, MODIFY name TEXT, MODIFY price DOUBLE(12,4); INSERT INTO raw.rekeyed VALUES (18446744073709551615, 'last', 30, 1.2345)");

    db.awaitEqual(
        "SELECT user_id, name, price * 1e0 FROM raw.rekeyed WHERE age >= 10",
        "SELECT user_id, name, price * 1e0 FROM clean.rekeyed");
  }

  @Test
  void anUnloggedTruncateIsNoticed() {
    sluice.awaitCalm();
    db.sql(
        "SET sql_log_bin = 0; TRUNCATE raw.emptied; SET sql_log_bin = 1; INSERT INTO raw.emptied (id, name, age) VALUES (1, 'again', 30)");

    db.awaitUsers("emptied");
  }

  @Test
  void unloggedDdlIsNoticed() {
    db.sql(
        "SET sql_log_bin = 0; ALTER TABLE raw.unlogged ADD city VARCHAR(9) DEFAULT 'Rome' AFTER id");
    db.awaitEqual(
        "SELECT id, city FROM raw.unlogged WHERE age >= 10", "SELECT id, city FROM clean.unlogged");

    db.sql(
        "SET sql_log_bin = 0; ALTER TABLE raw.unlogged MODIFY city VARCHAR(9) AFTER name; SET sql_log_bin = 1; INSERT INTO raw.unlogged VALUES (100, 'name', 'Oslo', 30)");
    db.awaitEqual(
        "SELECT id, name, city FROM raw.unlogged WHERE age >= 10",
        "SELECT id, name, city FROM clean.unlogged");
  }

  @Test
  void aDroppedSourceStopsItsTableAndKeepsItsTargetAndADroppedTargetComesBack() {
    db.sql("RENAME TABLE raw.dropped TO raw.away");
    sluice.awaitState("dropped", TableReport.State.STOPPED);
    assertThat(db.rows("SELECT * FROM clean.dropped"))
        .isEqualTo(db.rows("SELECT * FROM raw.away WHERE age >= 10"));

    db.sql("DELETE FROM raw.away WHERE id = 20; RENAME TABLE raw.away TO raw.dropped");
    db.awaitUsers("dropped");
    db.sql("DROP TABLE clean.dropped");
    db.awaitUsers("dropped");
  }

  @Test
  void anOmittedValueNeverLandsInAnotherColumnEvenWhenItsColumnIsRenamed() {
    try (Churn churn =
        new Churn(
            db,
            1,
            50,
            "REPLACE INTO raw.secrets (id, note, password) VALUES ({k}, 'note', 'secret')")) {
      for (int swap = 0; swap < 6; swap++) {
        churn.awaitMore(200);
        db.sql(
            "ALTER TABLE raw.secrets MODIFY password VARCHAR(20) AFTER "
                + (swap % 2 == 0 ? "id" : "note"));
      }
    }
    db.sql(
        "ALTER TABLE raw.secrets CHANGE password pwd VARCHAR(20); INSERT INTO raw.secrets VALUES (100, 'note', 'secret')");
    sluice.awaitState("secrets", TableReport.State.STOPPED);
    assertThat(sluice.table("secrets").detail()).contains("omit its new name");

    db.sql("ALTER TABLE raw.secrets ADD password VARCHAR(20)");
    Wait.until("the new name is refused")
        .until(() -> sluice.table("secrets").detail().contains("is a new name"));
    assertThat(db.rows("SELECT * FROM clean.secrets")).noneMatch(row -> row.contains("secret"));

    db.sql("ALTER TABLE raw.secrets DROP pwd");
    db.awaitEqual("SELECT id, note FROM raw.secrets", "SELECT id, note FROM clean.secrets");
    assertThat(db.rows("SELECT DISTINCT note FROM clean.written")).containsExactly("note");
  }

  @Test
  void anOmittedColumnThatIsRenamedInACopyDoesNotLeakAfterTheSwap() {
    db.sql(
        """
        USE raw; CREATE TABLE _ghosted_gho LIKE ghosted;
        ALTER TABLE _ghosted_gho CHANGE password pwd VARCHAR(20), ADD password VARCHAR(20);
        INSERT INTO ghosted VALUES (2, 'meanwhile', 'secret');
        """);
    db.awaitEqual("SELECT id, note FROM raw.ghosted", "SELECT id, note FROM clean.ghosted");

    db.sql(
        """
        USE raw; INSERT INTO _ghosted_gho (id, note, pwd) SELECT * FROM ghosted;
        RENAME TABLE ghosted TO _ghosted_del, _ghosted_gho TO ghosted;
        """);
    Wait.until("the new name is refused")
        .until(() -> sluice.table("ghosted").detail().contains("is a new name"));
    assertThat(db.rows("SELECT * FROM clean.ghosted")).noneMatch(row -> row.contains("secret"));

    db.sql("ALTER TABLE raw.ghosted DROP pwd; UPDATE raw.ghosted SET note = 'after'");
    db.awaitEqual("SELECT id, note FROM raw.ghosted", "SELECT id, note FROM clean.ghosted");
  }

  @Test
  void ddlWhileStoppedIsFollowedAndALostColumnOrAPauseHoldsUpOnlyItsTable() {
    sluice.stop();
    db.sql(
        """
        INSERT INTO raw.stopped VALUES (100, 'before', 30); ALTER TABLE raw.stopped MODIFY name VARCHAR(20) AFTER age; INSERT INTO raw.stopped VALUES (101, 31, 'after');
        UPDATE sluice.targets SET paused = TRUE WHERE target = 'clean.paused'; ALTER TABLE raw.paused ADD city VARCHAR(9) FIRST; DELETE FROM raw.paused WHERE id > 30;
        ALTER TABLE raw.ruled CHANGE age years INT; UPDATE raw.ruled SET years = 50 - years; UPDATE raw.bystander SET age = age + 1;
        """);
    sluice.start();

    db.awaitUsers("stopped");
    db.awaitUsers("bystander");
    assertThat(sluice.table("bystander").passes()).isZero();
    assertThat(sluice.expect(1, "status")).contains("clean.ruled: stopped", "old_enough");

    assertThat(sluice.table("paused").state()).isEqualTo(TableReport.State.PAUSED);
    assertThat(db.rows("SELECT id FROM clean.paused WHERE id > 30")).isNotEmpty();

    db.sql("ALTER TABLE raw.ruled CHANGE years age INT; UPDATE sluice.targets SET paused = FALSE");
    db.awaitUsers("ruled");
    db.awaitUsers("paused");
    sluice.awaitCalm().expect(0, "status");
  }
}
