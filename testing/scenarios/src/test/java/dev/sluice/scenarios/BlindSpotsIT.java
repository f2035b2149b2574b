package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Changes with no row events or with false ones, keys that are hard to tell apart, and size. */
class BlindSpotsIT {
  private static final int BIG_ROWS = Integer.getInteger("sluice.bigRows", 1_000_000);
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    List<String> users =
        List.of(
            "statement", "minimal", "compressed", "xa", "mixed", "parts", "fk_later", "versioned");
    users.forEach(table -> db.createUsers(table, 60));
    db.sql(
        """
        ALTER TABLE raw.parts PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (30), PARTITION high VALUES LESS THAN MAXVALUE);
        CREATE TABLE raw.old_engine (id INT) ENGINE = MyISAM;
        CREATE TABLE raw.docs (id INT PRIMARY KEY, doc JSON);
        INSERT INTO raw.docs VALUES (1, JSON_OBJECT('a', 1, 'pad', REPEAT('x', 500)));
        CREATE TABLE raw.root (id INT PRIMARY KEY, n INT);
        CREATE TABLE raw.parent (id INT PRIMARY KEY, root INT, FOREIGN KEY (root) REFERENCES raw.root (id) ON DELETE CASCADE);
        CREATE TABLE raw.child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES raw.parent (id) ON DELETE SET NULL ON UPDATE CASCADE);
        INSERT INTO raw.root VALUES (1, 0), (2, 0); INSERT INTO raw.parent VALUES (1, 1), (2, 2); INSERT INTO raw.child VALUES (1, 1), (2, 2);
        CREATE TABLE raw.handover (id INT PRIMARY KEY, email VARCHAR(20) UNIQUE, n INT); CREATE TABLE clean.handover LIKE raw.handover;
        CREATE TABLE raw.clash (id INT PRIMARY KEY, email VARCHAR(20)); CREATE TABLE clean.clash (id INT PRIMARY KEY, email VARCHAR(20) UNIQUE);
        CREATE TABLE raw.alike (id VARCHAR(10) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT);
        CREATE TABLE raw.owner (id INT PRIMARY KEY, email VARCHAR(9) UNIQUE); CREATE TABLE clean.owner LIKE raw.owner; INSERT INTO raw.owner VALUES (1, 'a');
        CREATE TABLE raw.owned (id INT PRIMARY KEY, owner INT); INSERT INTO raw.owned VALUES (1, 1);
        CREATE TABLE clean.owned (id INT PRIMARY KEY, owner INT, FOREIGN KEY (owner) REFERENCES clean.owner (id) ON DELETE CASCADE);
        CREATE TABLE raw.big (id INT PRIMARY KEY, body LONGBLOB);
        """);
    if (db.isMariaDb()) {
      db.sql("ALTER TABLE raw.versioned ADD SYSTEM VERSIONING");
    }
    sluice =
        new Sluice(
            db,
            users.stream().map(Sluice::users).collect(joining())
                + Stream.of("docs", "child", "handover", "alike", "owner", "owned", "big")
                    .map(Sluice::copy)
                    .collect(joining())
                + "- {from: raw.clash, to: clean.clash, set: {email: TRIM(email)}}");
    sluice.environment().put("SLUICE_JAVA_OPTS", "-Xmx640m");
    sluice.start().awaitCalm();
  }

  @AfterAll
  static void stop() {
    try (Sluice ending = sluice) {
      assertThat(ending.running().output()).doesNotContain("starts again");
    }
  }

  @Test
  void statementLoggedWritesTruncatesAndDroppedPartitionsAreReconciled() {
    db.sql(
        "SET binlog_format = 'STATEMENT'; UPDATE raw.statement SET age = 40 - age; REPLACE INTO raw.statement VALUES (15, 'replaced', 30)");
    db.awaitUsers("statement");
    db.sql(
        "TRUNCATE raw.statement; INSERT INTO raw.statement VALUES (5, 'only', 30); ALTER TABLE raw.parts DROP PARTITION low");
    db.awaitUsers("statement");
    db.awaitUsers("parts");
  }

  @Test
  void minimalImagesAndPartialJsonAreReadAgain() {
    db.sql(
        "SET binlog_row_image = 'MINIMAL'; UPDATE raw.minimal SET age = age + 5; UPDATE raw.minimal SET id = 100 WHERE id = 20; DELETE FROM raw.minimal WHERE id = 21; INSERT INTO raw.minimal (id, age) VALUES (101, 30)");
    db.sql(
        (db.isMariaDb() ? "" : "SET binlog_row_value_options = 'PARTIAL_JSON';")
            + "UPDATE raw.docs SET doc = JSON_REPLACE(doc, '$.a', 2)");

    db.awaitUsers("minimal");
    db.awaitEqual("SELECT * FROM raw.docs", "SELECT * FROM clean.docs");
  }

  @Test
  void compressedEventsAreRead() {
    String compress =
        db.isMariaDb()
            ? "SET GLOBAL log_bin_compress = 1, GLOBAL log_bin_compress_min_len = 10;"
            : "SET binlog_transaction_compression = 1;";
    db.sql(compress + "UPDATE raw.compressed SET age = age + 5, name = 'aaaaaaaaaaaaaaaaaaaa'");
    db.awaitUsers("compressed");
    db.sql(
        "TRUNCATE TABLE raw.compressed"
            + (db.isMariaDb() ? "; SET GLOBAL log_bin_compress = 0" : ""));
    db.awaitUsers("compressed");
  }

  @Test
  void anXaTransactionCountsOnlyOnceItCommits() {
    db.sql(
        "XA START 'undone'; INSERT INTO raw.xa VALUES (700, 'undone', 30); XA END 'undone'; XA PREPARE 'undone'");
    db.sql(
        "XA START 'late'; UPDATE raw.xa SET name = 'late' WHERE id = 20; XA END 'late'; XA PREPARE 'late'");
    db.sql("INSERT INTO raw.xa VALUES (701, 'plain', 30)");
    db.awaitUsers("xa");
    db.sql("XA ROLLBACK 'undone'; XA COMMIT 'late'");
    db.awaitUsers("xa");
  }

  @Test
  void rowsUndoneBesideAMyIsamWriteGo() {
    assumeFalse(
        !db.isMariaDb() && db.value("SELECT @@gtid_mode").equals("ON"),
        "GTIDs forbid mixing engines");
    db.sql(
        "BEGIN; INSERT INTO raw.mixed VALUES (100, 'kept', 30); SAVEPOINT s; INSERT INTO raw.mixed VALUES (101, 'undone', 30); INSERT INTO raw.old_engine VALUES (1); ROLLBACK TO s; COMMIT");
    db.awaitUsers("mixed");
  }

  @Test
  void cascadesAreFollowedThroughAncestorsAndNewForeignKeys() {
    db.sql("UPDATE raw.parent SET id = 5 WHERE id = 1");
    db.awaitEqual("SELECT * FROM raw.child", "SELECT * FROM clean.child");
    db.sql("DELETE FROM raw.root WHERE id = 2");
    db.awaitEqual("SELECT * FROM raw.child", "SELECT * FROM clean.child");

    db.sql(
        "CREATE TABLE raw.ages (age INT PRIMARY KEY); INSERT INTO raw.ages SELECT DISTINCT age FROM raw.fk_later; ALTER TABLE raw.fk_later ADD FOREIGN KEY (age) REFERENCES raw.ages (age) ON DELETE CASCADE");
    sluice.awaitCalm();
    db.sql("DELETE FROM raw.ages WHERE age > 30");
    db.awaitUsers("fk_later");
  }

  @Test
  void aVersionedTablesHistoryStaysOut() {
    assumeTrue(db.isMariaDb());
    db.sql(
        "UPDATE raw.versioned SET age = age + 3; DELETE FROM raw.versioned WHERE id = 20; DELETE HISTORY FROM raw.versioned");
    db.awaitUsers("versioned");
  }

  @Test
  void uniqueValuesAndAlikeKeysAreHandedFromRowToRow() {
    try (Churn churn =
        new Churn(
            db,
            3,
            30,
            """
            UPDATE IGNORE raw.handover SET email = 'e{j}', n = {n} WHERE id = {k}
            REPLACE INTO raw.handover VALUES ({k}, 'e{j}', {n})
            UPDATE raw.alike SET id = 'É{k} ', n = {n} WHERE id = 'e{k}'
            REPLACE INTO raw.alike VALUES ('e{k}', {n})
            DELETE FROM raw.alike WHERE id = 'e{k}'
            """)) {
      churn.awaitMore(1_500);
    }
    db.awaitEqual("SELECT * FROM raw.handover", "SELECT * FROM clean.handover");
    db.awaitEqual("SELECT * FROM raw.alike", "SELECT * FROM clean.alike");

    db.sql("UPDATE clean.alike SET id = UPPER(id)");
    sluice.expect(0, "verify", "--repair", "--table", "alike");
    db.awaitEqual("SELECT * FROM raw.alike", "SELECT * FROM clean.alike");
  }

  @Test
  void aForeignKeyBetweenTargetsTakesNoRowAway() {
    db.awaitRows(List.of("1|1"), "SELECT * FROM clean.owned");
    db.sql("UPDATE raw.owner SET email = 'b'");

    db.awaitRows(List.of("1|b"), "SELECT * FROM clean.owner");
    assertThat(db.rows("SELECT * FROM clean.owned")).containsExactly("1|1");
  }

  @Test
  void aClashThatCleaningCausesOverwritesNothingAndClearsByItself() {
    db.sql("INSERT INTO raw.clash VALUES (1, 'a')");
    db.awaitRows(List.of("1|a"), "SELECT * FROM clean.clash");
    db.sql("INSERT INTO raw.clash VALUES (2, ' a')");
    db.awaitRows(
        List.of("id=2|email"),
        "SELECT shown_key, column_name FROM sluice.rejects WHERE target = 'clean.clash'");
    assertThat(db.rows("SELECT * FROM clean.clash")).containsExactly("1|a");

    db.sql("UPDATE raw.clash SET email = 'b' WHERE id = 1");
    db.awaitRows(List.of("1|b", "2|a"), "SELECT * FROM clean.clash");
    assertThat(db.rows("SELECT * FROM sluice.rejects WHERE target = 'clean.clash'")).isEmpty();
  }

  @Test
  void aLargeRowAndAMillionRowTransactionFitASmallHeapAndARowOverTheLimitIsARejection() {
    db.sql(
        "INSERT INTO raw.big VALUES (0, REPEAT(RANDOM_BYTES(1000), 20000)), (-1, REPEAT('x', 34000000)); INSERT INTO raw.big SELECT n, n FROM "
            + Server.numbers(BIG_ROWS));

    db.awaitRows(List.of("" + BIG_ROWS), "SELECT MAX(id) FROM clean.big");
    db.awaitEqual(
        "SELECT COUNT(*), SUM(CRC32(CONCAT(id, '|', body))) FROM raw.big WHERE id >= 0",
        "SELECT COUNT(*), SUM(CRC32(CONCAT(id, '|', body))) FROM clean.big");
    db.awaitRows(
        List.of("id=-1"), "SELECT shown_key FROM sluice.rejects WHERE target = 'clean.big'");
    assertThat(sluice.expect(0, "rejects", "--table", "big")).contains("id=-1", "32 MiB");
    db.sql("TRUNCATE clean.big; TRUNCATE raw.big");
    db.awaitRows(List.of(), "SELECT shown_key FROM sluice.rejects WHERE target = 'clean.big'");
  }
}
