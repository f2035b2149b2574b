package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What an event costs the source, counted in rows read. Only MariaDB counts them by account. */
class CostIT {
  private static final int ROWS = 100_000;
  private static final String ENTRIES =
      """
      - {from: raw.t_user, to: clean.t_user, keep: {old_enough: age >= 10}}
      - {from: raw.line, to: clean.line, keep: purchase IS NULL OR purchase <> 7}
      - {from: raw.labels, to: clean.labels}
      - {from: raw.mixed, to: clean.mixed}
      - {from: raw.prefixed, to: clean.prefixed}
      - {from: raw.turned, to: clean.turned, key: [b, a]}
      """;

  private static Server db;
  private static Sluice sluice;
  private static long firstCopyRows;

  @BeforeAll
  static void start() {
    db = Server.shared();
    assumeTrue(db.isMariaDb());
    db.createUsers("t_user", ROWS);
    db.sql(
        """
        USE raw;
        CREATE TABLE customer (id INT PRIMARY KEY); INSERT INTO customer SELECT seq FROM seq_0_to_100;
        CREATE TABLE purchase (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE);
        INSERT INTO purchase SELECT seq, seq DIV 10 FROM seq_0_to_1000;
        CREATE TABLE line (id INT PRIMARY KEY, purchase INT, CONSTRAINT line_ibfk_1 FOREIGN KEY (purchase) REFERENCES purchase (id) ON DELETE SET NULL ON UPDATE CASCADE);
        INSERT INTO line SELECT seq, seq DIV 100 FROM seq_1_to_#;
        CREATE TABLE labels (kind ENUM('y', 'x', 'z'), id INT, PRIMARY KEY (kind, id)); INSERT INTO labels SELECT LEAST(3, 1 + seq % 20), seq FROM seq_1_to_#;
        CREATE TABLE mixed (a INT, b INT, PRIMARY KEY (a, b DESC)); INSERT INTO mixed SELECT seq % 2, seq FROM seq_1_to_#;
        CREATE TABLE prefixed (k VARCHAR(40), PRIMARY KEY (k(12))); INSERT INTO prefixed SELECT MD5(seq) FROM seq_1_to_#;
        CREATE TABLE turned (a INT, b INT, PRIMARY KEY (a, b)); INSERT INTO turned SELECT seq, -seq FROM seq_1_to_#;
        """
            .replace("#", "" + ROWS));
    long before = db.rowsRead();
    sluice = new Sluice(db, ENTRIES).start().awaitCalm();
    firstCopyRows = db.rowsRead() - before;
  }

  @AfterAll
  static void stop() {
    if (sluice != null) {
      sluice.close();
    }
  }

  /** A prefix key is read twice. */
  @Test
  void aFirstCopyReadsEachRowAboutOnceWhateverItsKey() {
    assertThat(firstCopyRows).isBetween(6L * ROWS, 8L * ROWS);
    for (String table : List.of("labels", "mixed", "prefixed", "turned")) {
      db.awaitEqual("SELECT * FROM raw." + table, "SELECT * FROM clean." + table);
    }
  }

  @Test
  void harmlessDdlCostsTheRowsAroundItAlsoWhileSluiceIsDown() {
    assertReadsAtMost(
        ROWS / 20,
        () -> {
          db.sql(
              """
          USE raw;
          UPDATE t_user SET age = 5 WHERE id = 20; ALTER TABLE t_user ADD INDEX (age);
          UPDATE t_user SET age = 50 WHERE id = 1; ALTER TABLE t_user COMMENT 'people', ADD note VARCHAR(9) FIRST;
          UPDATE t_user SET note = 'new', id = -31 WHERE id = 31; ALTER TABLE t_user MODIFY name VARCHAR(40);
          UPDATE t_user SET name = REPEAT('b', 30) WHERE id = 50; OPTIMIZE TABLE t_user;
          CREATE TABLE other LIKE t_user; ALTER TABLE other ADD t_user INT;
          ALTER TABLE purchase ADD paid INT NOT NULL DEFAULT 0 FIRST, ADD INDEX (paid); DELETE FROM purchase WHERE id = 900;
          """);
          db.awaitEqual(
              "SELECT id, name, note FROM raw.t_user WHERE age >= 10 AND id < 99",
              "SELECT id, name, note FROM clean.t_user WHERE id < 99");
          awaitLines();
          sluice.awaitCalm().kill();
          db.sql(
              "USE raw; DELETE FROM t_user WHERE id = 32; ALTER TABLE t_user DROP note; UPDATE t_user SET age = 33 WHERE id = 2");
          sluice.start();
          db.awaitEqual("SELECT * FROM raw.t_user WHERE age >= 10", "SELECT * FROM clean.t_user");
        });
  }

  @Test
  void aCascadeCostsItsChildrenAndOneThroughAnotherTableTheParents() {
    assertReadsAtMost(
        3_000,
        () -> {
          db.sql(
              "USE raw; UPDATE purchase SET id = 5000 WHERE id = 4; DELETE FROM purchase WHERE id IN (3, 7); UPDATE purchase SET id = 7 WHERE id = 8");
          awaitLines();
        });
    assertReadsAtMost(
        15_000,
        () -> {
          db.sql(
              "USE raw; DELETE FROM customer WHERE id = 50; INSERT INTO purchase (id, customer) VALUES (505, 1)");
          awaitLines();
        });
  }

  @Test
  void aCascadeIsFollowedThoughItsForeignKeyIsDroppedFirst() {
    sluice.awaitCalm().expect(0, "pause", "line");
    sluice.awaitState("line", TableReport.State.PAUSED);
    db.sql(
        "USE raw; DELETE FROM customer WHERE id = 60; ALTER TABLE line DROP FOREIGN KEY line_ibfk_1");
    sluice.expect(0, "resume", "line");
    awaitLines();
    db.sql(
        "USE raw; ALTER TABLE line ADD CONSTRAINT line_ibfk_1 FOREIGN KEY (purchase) REFERENCES purchase (id) ON DELETE SET NULL ON UPDATE CASCADE");
    sluice.awaitCalm();
  }

  @Test
  void aPauseCostsTheRowsChangedMeanwhileUnlessSomeoneWritesTheTarget() {
    assertReadsAtMost(
        ROWS / 20,
        () ->
            whilePaused(
                () -> {
                  try (Churn churn = Churn.users(db, "t_user", 300)) {
                    churn.awaitMore(600);
                  }
                }));
    whilePaused(
        () -> {
          // The server keeps a table's update time in whole seconds.
          String second = db.value("SELECT NOW() + INTERVAL 1 SECOND");
          db.awaitRows(List.of("1"), "SELECT NOW() > '" + second + "'");
          db.sql("DELETE FROM clean.t_user WHERE id > 90000");
        });
  }

  @Test
  void verifyOfARightTableReceivesNoRows() {
    sluice.awaitCalm();
    long rows = db.accountFigure("ROWS_SENT", "reader");
    assertThat(sluice.expect(0, "verify")).contains("clean.prefixed: right. 100,000 source rows");
    assertThat(db.accountFigure("ROWS_SENT", "reader") - rows).isLessThan(6 * ROWS / 100);
  }

  @Test
  void aScanKeepsToTheFilesLimitsAndGoesOnAfterADoubtAndARestart() {
    String right = "SELECT * FROM raw.turned";
    try {
      // The scan must last until it has been seen to yield, which takes some ten seconds of its 25.
      limit("{rows-per-second: 4000}");
      sluice.running().awaitOutput("at most 4000 rows a second");
      db.sql("ALTER TABLE raw.turned ADD c INT DEFAULT 1");
      Wait.until("some progress").until(() -> rowsDone() > 10_000);
      assertThat(sluice.expect(0, "status"))
          .containsPattern(
              "reconciling: .* rows, about \\d+ s left, because its rules, its columns");
      db.sql("INSERT INTO raw.turned VALUES (200000, 0, 2), (0, 0, 2)");
      db.awaitRows(List.of("0", "200000"), "SELECT a FROM clean.turned WHERE c = 2");

      sluice.kill();
      sluice.start();
      Wait.until("it goes on").until(() -> rowsDone() > 0);
      assertThat(rowsDone()).isGreaterThan(10_000);

      limit("{rows-per-second: 4000, max-threads-running: 1}");
      try (Churn load = new Churn(db, 1, 1, "DO SLEEP(0.5)")) {
        load.awaitMore(1);
        Wait.until("it yields")
            .until(
                () -> sluice.table("turned").detail().contains("slowed, because the source has"));
        db.sql(
            "ALTER TABLE raw.turned MODIFY c INT DEFAULT 3; SET binlog_format = 'STATEMENT'; UPDATE raw.turned SET c = 4 WHERE a IN (1, 99999)");
      }
    } finally {
      limit("{rows-per-second: 1000000}");
    }
    db.awaitEqual(right, "SELECT * FROM clean.turned");
    sluice.awaitCalm();
  }

  private static void limit(String scans) {
    sluice.set("scans", scans);
  }

  private static long rowsDone() {
    Matcher rows =
        Pattern.compile("([\\d,]+) of about")
            .matcher(sluice.report().table("clean.turned").map(TableReport::detail).orElse(""));
    return rows.lookingAt() ? Long.parseLong(rows.group(1).replace(",", "")) : 0;
  }

  private static void whilePaused(Runnable meanwhile) {
    sluice.expect(0, "pause", "t_user");
    sluice.awaitState("t_user", TableReport.State.PAUSED);
    meanwhile.run();
    sluice.expect(0, "resume", "t_user");
    db.awaitUsers("t_user");
  }

  private static void awaitLines() {
    db.awaitEqual(
        "SELECT * FROM raw.line WHERE purchase IS NULL OR purchase <> 7",
        "SELECT * FROM clean.line");
  }

  private static void assertReadsAtMost(long rows, Runnable event) {
    sluice.awaitCalm();
    long before = db.rowsRead();
    event.run();
    sluice.awaitCalm();
    assertThat(db.rowsRead() - before).as(sluice.runLog()).isLessThan(rows);
  }
}
