package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The main job under {@code sluice run}: rows, copies, stops and kills. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MainJobIT {
  private static final int BIG_ROWS = 30_000;

  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void startUnderWritesAndKillDuringTheCopy() {
    db = Server.shared();
    db.createUsers("big", BIG_ROWS);
    db.createUsers("hot", 100);
    db.sql(
        """
        CREATE TABLE raw.t_user (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(10), age INT);
        INSERT INTO raw.t_user VALUES (1, '张三', 20), (2, '李四', 10), (3, '王五', 5);
        CREATE DATABASE `raw-二`;
        CREATE TABLE `raw-二`.`order 明细` (`select` INT, `第 2` VARCHAR(5), `a``b?#{x}${y}` INT, `年龄` INT, PRIMARY KEY (`第 2`, `select`));
        INSERT INTO `raw-二`.`order 明细` SELECT n % 50, CONCAT('k', n DIV 50), n, n % 40 FROM NUMBERS;
        CREATE TABLE raw.no_primary (code CHAR(3) NOT NULL UNIQUE, n INT);
        """
            .replace("NUMBERS", Server.numbers(3_000)));
    sluice =
        new Sluice(
            db,
            Sluice.users("big")
                + Sluice.users("hot")
                + Sluice.users("t_user")
                + Sluice.copy("no_primary")
                + "- {from: raw-二.order 明细, to: clean-二.group by, keep: {成年: 年龄 >= 18}}\n- {from: RAW.T_User, to: clean.adults, keep: {adult: AGE >= 18}}");
    try (Churn churn = Churn.users(db, "big", BIG_ROWS)) {
      sluice.set("scans", "{rows-per-second: 500}").start();
      // The writes alone bring far fewer of the lowest keys.
      Wait.until("the copy has begun")
          .until(() -> db.rows("SELECT 1 FROM clean.big WHERE id <= 300").size() > 100);
      sluice.kill();
      assertThat(sluice.runLog()).doesNotContain("clean.big: the first copy is published");
      sluice.set("scans", "{rows-per-second: 20000}").start();
      churn.awaitMore(300);
    }
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  @Order(1)
  void aCopyThatWasKilledUnderWritesEndsRightWithoutAComparison() {
    db.awaitUsers("big");
    assertThat(sluice.awaitCalm().table("big").passes()).isZero();
  }

  @Test
  void textKeysUseEveryLane() {
    Wait.until("both lanes have written rows")
        .until(
            () ->
                db.rows("SELECT DISTINCT lane FROM sluice.counts WHERE target = 'clean-二.group by'")
                        .size()
                    == 2);
  }

  @Test
  void rowsCrossTheRuleChangeTheirKeyAndGo() {
    db.awaitUsers("t_user");
    db.sql(
        """
        INSERT INTO raw.t_user VALUES (4, 'no age', NULL), (5, '😀', 30), (6, NULL, 11), (7, '', 12), (0, '''\\\\?', 19);
        UPDATE raw.t_user SET age = 9 WHERE id = 1;
        UPDATE raw.t_user SET age = 15 WHERE id = 3;
        UPDATE raw.t_user SET id = 50000 WHERE id = 5;
        UPDATE raw.t_user SET id = 0 WHERE id = 7;
        DELETE FROM raw.t_user WHERE id = 2;
        BEGIN; INSERT INTO raw.t_user VALUES (9, 'undone', 40); ROLLBACK;
        """);
    db.awaitUsers("t_user");
    db.awaitEqual("SELECT * FROM raw.t_user WHERE age >= 18", "SELECT * FROM clean.adults");
  }

  @Test
  void namesAndKeysOfAnyShapeWork() {
    db.sql(
        """
        UPDATE `raw-二`.`order 明细` SET `第 2` = '新' WHERE `第 2` = 'k7';
        DELETE FROM `raw-二`.`order 明细` WHERE `select` = 20;
        INSERT INTO raw.no_primary VALUES ('a', 1), ('b', 2); UPDATE raw.no_primary SET code = 'c' WHERE code = 'a';
        """);
    db.awaitEqual(
        "SELECT * FROM `raw-二`.`order 明细` WHERE `年龄` >= 18", "SELECT * FROM `clean-二`.`group by`");
    db.awaitEqual("SELECT * FROM raw.no_primary", "SELECT * FROM clean.no_primary");
    sluice.expect(0, "verify", "--table", "clean-二.group by");
  }

  @Test
  void killsAndStopsUnderWritesLoseNothingAndLeaveNoProcessAndAQuietLog() {
    try (Churn churn = Churn.users(db, "hot", 100)) {
      churn.awaitMore(1_000);
      List<ProcessHandle> family = sluice.running().family();
      sluice.running().process().destroyForcibly();
      Program.awaitEnd(family);
      sluice.start();

      churn.awaitMore(300);
      sluice.stop();
      assertThat(sluice.expect(1, "status")).contains("not running");
      sluice.start();
    }
    db.awaitUsers("hot");
    assertThat(sluice.awaitCalm().table("hot").passes()).isZero();
    // Only a start after a kill may warn of what it had to mend.
    assertThat(sluice.running().output().lines())
        .allMatch(
            line ->
                line.startsWith("Ready")
                    || line.startsWith("Dashboard: ")
                    || line.contains(" INFO clean"));
  }

  @Test
  void statusAndTailShowWhatPassed() {
    Program tail = sluice.launch("tail");
    try {
      tail.awaitOutput("Waiting for changes");
      db.sql("INSERT INTO raw.t_user VALUES (900, 'tailed', 3)");
      tail.awaitOutput("raw.t_user upsert id=900, name='tailed', age=3");
      assertThat(tail.output()).doesNotContain("张三");
    } finally {
      tail.kill();
    }
    assertThat(sluice.expect(0, "tail", "--from-beginning", "--no-follow"))
        .contains("id=1, name='张三', age=20");
    assertThat(sluice.awaitCalm().expect(0, "status"))
        .contains(
            "running, healthy, lag 0 s", "clean.t_user: live", "(old_enough ", "Last error: none");
    assertThat(JSON.parseObject(sluice.expect(0, "status", "--json")).getBoolean("healthy"))
        .isTrue();
  }

  @Test
  void itsStateIsPrivateAndServesOneProcess() throws IOException {

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(sluice.dataDir())))
        .isEqualTo("rwx------");
    assertThat(sluice.expect(2, "run")).contains("Another Sluice is running");
  }
}
