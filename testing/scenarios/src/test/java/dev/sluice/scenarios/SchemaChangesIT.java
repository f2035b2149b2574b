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
import java.util.stream.Stream;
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
            "needed",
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
        CREATE TABLE raw.own (id INT PRIMARY KEY, ip VARCHAR(40) NOT NULL, body VARCHAR(9000)); INSERT INTO raw.own VALUES (1, '192.0.2.1', 'long');
        CREATE TABLE clean.own LIKE raw.own; ALTER TABLE clean.own ADD note VARCHAR(9) DEFAULT 'mine';
        CREATE TABLE raw.mended (id INT PRIMARY KEY, qty VARCHAR(20) NOT NULL, day VARCHAR(20), v VARCHAR(9), wide VARCHAR(9000), slim VARCHAR(9));
        INSERT INTO raw.mended VALUES (1, 'n/a', 'soon', 'text', 'a', 'b'), (2, '7', NULL, NULL, NULL, NULL);
        CREATE TABLE raw.cased (id VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY); INSERT INTO raw.cased VALUES ('k'), ('K'), ('m');
        CREATE TABLE raw.coded (id VARCHAR(9) PRIMARY KEY); INSERT INTO raw.coded VALUES ('1'), ('x');
        CREATE TABLE raw.parted (id INT PRIMARY KEY); INSERT INTO raw.parted VALUES (1), (2);
        """);
    sluice =
        new Sluice(
                db,
                tables.stream().map(Sluice::users).collect(joining())
                    + Stream.of("retyped", "own", "mended", "cased", "coded", "parted")
                        .map(Sluice::copy)
                        .collect(joining())
                    + "- {from: raw.ghosted, to: clean.ghosted, omit: [password], admit: \"*\"}\n"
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
  void aRenameIsARenameAndADroppedColumnGoesButTheUsersStays() {
    db.sql("ALTER TABLE raw.shrunk ADD must INT NOT NULL DEFAULT 1");
    db.awaitEqual(
        "SELECT id, must FROM raw.shrunk WHERE age >= 10", "SELECT id, must FROM clean.shrunk");
    db.sql(
        "ALTER TABLE clean.shrunk ADD mine INT DEFAULT 7, ADD KEY by_name (name); ALTER TABLE raw.shrunk DROP must, CHANGE name full_name VARCHAR(30); INSERT INTO raw.shrunk VALUES (100, 'new', 30)");

    db.awaitEqual("SELECT *, 7 FROM raw.shrunk WHERE age >= 10", "SELECT * FROM clean.shrunk");
    assertThat(
            db.rows(
                "SELECT COLUMN_NAME FROM information_schema.STATISTICS WHERE INDEX_NAME = 'by_name'"))
        .containsExactly("full_name");
  }

  @Test
  void inATableOfTheUsersADroppedColumnIsEmptiedAndAWideOneIsRenamed() {
    db.sql("ALTER TABLE raw.own DROP ip, CHANGE body text VARCHAR(9000)");
    db.awaitRows(List.of("1|null|long|mine"), "SELECT id, ip, text, note FROM clean.own");

    db.sql("ALTER TABLE raw.own ADD ip INT DEFAULT 4");
    db.awaitRows(List.of("1|4|long|mine"), "SELECT * FROM clean.own");
  }

  @Test
  void aColumnThatAnotherOfTheUsersReadsIsEmptiedInsteadOfDropped() {
    db.sql(
        "ALTER TABLE clean.needed ADD loud VARCHAR(20) AS (UPPER(name)) VIRTUAL; ALTER TABLE raw.needed DROP name");

    db.awaitEqual(
        "SELECT id, NULL, age, NULL FROM raw.needed WHERE age >= 10", "SELECT * FROM clean.needed");
    sluice.expect(0, "verify", "--table", "needed");
  }

  @Test
  void tablesMadeLikeAFollowedOneCostItNothing() {
    long passes = sluice.awaitCalm().table("bystander").passes();
    db.sql(
        "CREATE TABLE raw.twin LIKE raw.bystander; UPDATE raw.bystander SET name = 'after' WHERE id = 20");

    db.awaitUsers("bystander");
    assertThat(sluice.awaitCalm().table("bystander").passes()).isEqualTo(passes);
  }

  @Test
  void migrationsThatTheOldValuesWouldNotSurviveAreFollowed() {
    sluice.awaitCalm().stop();
    int logged = sluice.runLog().length();
    db.sql(
        """
        USE raw;
        UPDATE mended SET qty = '0' WHERE qty = 'n/a'; ALTER TABLE mended MODIFY qty INT NOT NULL;
        ALTER TABLE mended ADD day2 DATE; UPDATE mended SET day2 = '2024-01-31'; ALTER TABLE mended DROP day; ALTER TABLE mended CHANGE day2 day DATE;
        ALTER TABLE mended DROP v, ADD v INT DEFAULT 3;
        ALTER TABLE mended MODIFY wide VARCHAR(9), MODIFY slim VARCHAR(9000);
        DELETE FROM cased WHERE id = 'K'; ALTER TABLE cased MODIFY id VARCHAR(9) COLLATE utf8mb4_general_ci;
        DELETE FROM coded WHERE id = 'x'; ALTER TABLE coded MODIFY id INT;
        ALTER TABLE parted ADD zone INT NOT NULL DEFAULT 1, DROP PRIMARY KEY, ADD PRIMARY KEY (zone, id); INSERT INTO parted VALUES (1, 2);
        """);
    assertThat(sluice.expect(1, "verify"))
        .contains("clean.mended: WRONG", "clean.coded: WRONG", "clean.bystander: right");
    sluice.start();

    db.awaitEqual(
        "SELECT id, qty, day, v, wide, slim FROM raw.mended",
        "SELECT id, qty, day, v, wide, slim FROM clean.mended");
    Stream.of("cased", "coded", "parted")
        .forEach(
            table -> db.awaitEqual("SELECT * FROM raw." + table, "SELECT * FROM clean." + table));
    sluice.awaitCalm().expect(0, "verify");
    assertThat(sluice.runLog().substring(logged)).doesNotContain("is stopped", "n/a");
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
    db.awaitEqual("SELECT id, note FROM raw.secrets", "SELECT * FROM clean.secrets");

    db.sql(
        "ALTER TABLE raw.secrets ADD password VARCHAR(20); INSERT INTO raw.secrets (id, note, pwd) VALUES (101, 'note', 'secret')");
    db.awaitEqual("SELECT id, note FROM raw.secrets", "SELECT * FROM clean.secrets");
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
    db.sql("UPDATE raw.ghosted SET note = 'after'");
    db.awaitEqual("SELECT id, note FROM raw.ghosted", "SELECT * FROM clean.ghosted");
    assertThat(sluice.awaitCalm().expect(0, "status"))
        .contains("pwd of raw.ghosted is held back, since it may now hold");
  }

  @Test
  void ddlWhileStoppedIsFollowedAndALostColumnOrAPauseHoldsUpOnlyItsTable() {
    sluice.awaitCalm().stop();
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
    sluice.awaitState("ruled", TableReport.State.STOPPED);
    assertThat(sluice.expect(1, "status"))
        .contains("clean.ruled: stopped", "old_enough", "dropped or renamed", "Put the column back")
        .containsPattern("Last error: .*clean.ruled is stopped")
        .doesNotContain("YAML");
    Wait.until("the lag counts what was set aside").until(() -> sluice.report().lagSeconds() > 0);

    assertThat(sluice.table("paused").state()).isEqualTo(TableReport.State.PAUSED);
    assertThat(db.rows("SELECT id FROM clean.paused WHERE id > 30")).isNotEmpty();

    db.sql("ALTER TABLE raw.ruled CHANGE years age INT; UPDATE sluice.targets SET paused = FALSE");
    db.awaitUsers("ruled");
    db.awaitUsers("paused");
    sluice.awaitCalm().expect(0, "status");
  }
}
