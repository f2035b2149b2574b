package dev.sluice.scenarios.targets;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.FormatOne;
import dev.sluice.scenarios.kit.HBase;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The HBase target on a standalone HBase. It is compiled only with -Phbase. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HBaseIT extends TargetContract {
  private static final byte[] FAMILY = toBytes("cf");
  private static final String USERS =
      """
      - {from: raw.t_user, to: clean.t_user, keep: age >= 10}
      - {from: raw.t_user, to: "hbase:users", keep: age >= 10, counters: {age: age, initial: "LEFT(name, 1)"}}
      - {from: raw.wide, to: "hbase:wide"}
      """;
  private static final String WORDS =
      "- {from: raw.words, to: \"hbase:text:words\", cells: [word, note], counters: {n: word, line: line}}\n";

  private static Server db;
  private static HBase hbase;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    hbase = new HBase();
    db.createUsers("t_user", KEYS);
    db.sql(
        """
        CREATE TABLE raw.wide (k TEXT, PRIMARY KEY (k(9)));
        CREATE TABLE raw.words (
          book VARCHAR(9) CHARACTER SET utf8mb3, line INT, word VARCHAR(9),
          note VARCHAR(9) CHARACTER SET latin1, secret INT, PRIMARY KEY (book, line));
        INSERT INTO raw.words VALUES
          ('a|1', 2, 'to', 'é', 1), ('a', 1, 'to', NULL, 1), ('a', 2, 'To', '', 1),
          ('书', 1, 'to ', NULL, 1), ('', 1, '', NULL, 1), ('a', 3, NULL, NULL, 1), ('a', 4, '1', NULL, 1);
        """);
    sluice = pipeline(USERS + WORDS).start();
  }

  @AfterAll
  static void stop() throws IOException {
    try {
      if (sluice != null) {
        sluice.close();
      }
    } finally {
      hbase.close();
    }
  }

  @Override
  Server db() {
    return db;
  }

  @Override
  Sluice sluice() {
    return sluice;
  }

  @Override
  Map<String, Supplier<List<String>>> readers() {
    return Map.of("hbase", () -> hbase.rows("users", "cf", "name", "age"));
  }

  @AfterEach
  void theCountsAreRight() {
    awaitCounts(
        "users_counts",
        "SELECT 'age', age, COUNT(*) FROM raw.t_user WHERE age >= 10 GROUP BY 2 UNION ALL"
            + " SELECT 'initial', LEFT(name, 1), COUNT(*) FROM raw.t_user WHERE age >= 10 AND name IS NOT NULL GROUP BY 2");
  }

  @Test
  void keysCellsAndCountsAreExactAndFollowAChangeOfRules() {
    String key = "REPLACE(book, '|', CONCAT(CHAR(92 USING utf8mb4), '|')), line";
    String lines = "SELECT 'line', line, COUNT(*) FROM raw.words GROUP BY 2";
    String words =
        " UNION ALL SELECT 'n', IF(LENGTH(MIN(word)) = 0, CHAR(92 USING utf8mb4), MIN(word)), COUNT(*)"
            + " FROM raw.words WHERE word IS NOT NULL GROUP BY HEX(word)";
    for (String change :
        List.of(
            "DO 0", "UPDATE raw.words SET book = 'A', word = 'be' WHERE book = 'a' AND line = 1")) {
      db.sql(change);
      awaitWords("SELECT " + key + ", line, word, note, NULL FROM raw.words");
      awaitCounts("text:words_counts", lines + words);
    }
    sluice.expect(0, "verify");

    sluice.stop();
    sluice
        .tables(USERS + WORDS.replace("word, note", "word, secret").replace("n: word, ", ""))
        .start();
    awaitWords("SELECT " + key + ", line, word, NULL, secret FROM raw.words");
    awaitCounts("text:words_counts", lines);
    sluice.stop();
    sluice.tables(USERS + WORDS).start();
    awaitCounts("text:words_counts", lines + words);
  }

  @Test
  void verifyFindsWhatOthersDidToHBaseAndRepairsIt() throws Exception {
    db.sql("REPLACE INTO raw.t_user VALUES (1, 'ann', 90), (2, 'bob', 91), (3, 'cy', 92)");
    awaitRight();
    theCountsAreRight();
    hbase.change(
        "users",
        new Delete(toBytes("1")),
        put("2", "name", toBytes("rob")),
        put("3", "stray", toBytes("x")),
        put("9999", "name", toBytes("x")),
        put("02", "name", toBytes("x")),
        put("no number", "name", toBytes("x")));
    hbase.change(
        "users_counts",
        new Delete(toBytes("90")),
        put("91", "age", toBytes(7L)),
        put("93", "age", toBytes(1L)));
    hbase.change(
        "text:words",
        put("😀|1", "word", toBytes("x")),
        new Put(new byte[] {-1, '|', '1'}).addColumn(FAMILY, toBytes("word"), toBytes("x")));

    assertThat(sluice.expect(1, "verify"))
        .contains(
            "2 missing, 4 extra, 3 different",
            "0 missing, 2 extra, 0 different",
            "missing id=1",
            "different id=2 (name)",
            "different id=3 (stray)",
            "extra row 'no number'",
            "missing count of '90'",
            "different count of '91' (age)");
    assertThat(sluice.expect(0, "verify", "--repair")).contains("9 repaired", "2 repaired");
    awaitRight();
    assertThat(hbase.rows("users", "cf", "stray")).contains("3|null");
    assertThat(hbase.rows("text:words", "cf")).hasSameSizeAs(db.rows("SELECT 1 FROM raw.words"));
  }

  /** It comes last, since it leaves the audit on. */
  @Test
  @Order(Integer.MAX_VALUE)
  void theAuditRepairsWhatOthersDidToHBaseAndNothingElse() throws Exception {
    String proofs =
        "SELECT target, audit_repairs FROM sluice.targets WHERE target LIKE 'hbase:users%' AND proved_at IS NOT NULL";
    db.sql("REPLACE INTO raw.t_user VALUES (5001, 'ann', 95)");
    awaitRight();
    sluice.stop();
    db.sql("UPDATE sluice.targets SET proved_at = NULL");
    hbase.change("users", new Delete(toBytes("5001")), put("9998", "name", toBytes("x")));
    try (Churn churn = Churn.users(db, "t_user", 30)) {
      sluice.set("audit", "{first-after: 1s, every: 1s}").start();
      db.awaitRows(List.of("hbase:users from raw.t_user|2"), proofs);
      churn.awaitMore(3_000);
      assertThat(db.rows(proofs)).containsExactly("hbase:users from raw.t_user|2");
    }
    awaitRight();
  }

  @Test
  void aKeyThatHBaseCannotTakeIsARejectAndBlocksNothing() {
    db.sql("INSERT INTO raw.wide VALUES (REPEAT('x', 40000)); INSERT INTO raw.wide VALUES ('y')");
    Wait.until("the later row")
        .untilAsserted(() -> assertThat(hbase.rows("wide", "cf", "k")).containsExactly("y|y"));
    assertThat(sluice.cli("rejects").output()).contains("too long for a row key");
    db.sql("DELETE FROM raw.wide");
  }

  @Test
  void verifyTakesNoRowInFlightForADifference() {
    try (Churn churn = Churn.users(db, "t_user", 30)) {
      churn.awaitMore(200);
      assertThat(sluice.expect(0, "verify")).contains("hbase:users from raw.t_user: right.");
      Api api = Api.of(sluice.running());
      for (int round = 0; round < 2; round++) {
        churn.awaitMore(200);
        assertThat(api.post(200, "/api/tables/hbase:users%20from%20raw.t_user/verify?wait", ""))
            .contains("\"right\":true");
      }
    }
    awaitRight();
  }

  @Test
  void anHBaseThatIsDownHoldsUpNeitherAStartNorAnotherTarget() throws IOException {
    awaitRight();
    hbase.stop();
    try {
      sluice.kill();
      sluice.start();
      db.sql("REPLACE INTO raw.t_user VALUES (7, 'meanwhile', 77)");
      db.awaitUsers("t_user");
      Wait.until("status tells")
          .untilAsserted(
              () ->
                  assertThat(sluice.cli("status").output())
                      .contains("hbase:users takes no changes (HBase failed"));
      assertThat(sluice.expect(1, "verify", "--table", "hbase:users from raw.t_user"))
          .contains("NOT PROVED", "HBase failed");
    } finally {
      hbase.start();
    }
    awaitRight();
    db.awaitRows(List.of(), "SELECT error FROM sluice.sinks WHERE error IS NOT NULL");
  }

  @Test
  void whatCannotBeWrittenSafelyIsRefused() {
    awaitRight();
    db.sql("CREATE TABLE raw.keyless (a INT); CREATE TABLE raw.blobs (id INT PRIMARY KEY, b BLOB)");
    try (Sluice other =
        pipeline(
                """
                - {from: raw.t_user, to: "hbase:users"}
                - {from: raw.keyless, to: "hbase:keyless"}
                - {from: raw.blobs, to: "hbase:blobs", cells: [bb], counters: {b: b}}
                """)
            .set("name", "other")) {
      assertThat(other.expect(2, "check"))
          .contains(
              "users already holds rows in the family cf",
              "raw.keyless has no primary key",
              "has no column bb to write",
              "cannot count values of the type blob");
      other.tables("- {from: raw.t_user, to: \"hbase:users\", adopt: true}").expect(0, "check");
      other.tables("- {from: raw.words, to: \"hbase:users\", family: free}").expect(0, "check");
      other.environment().put("SLUICE_HBASE", other.dataDir().toString());
      assertThat(other.expect(2, "run")).contains("client is not installed", "bin/build-hbase");
    }
  }

  @Test
  void whatFormatOneLeftAfterAKillGoesOnWithoutAScan() {
    String entry =
        "- {from: raw.t_old, to: \"hbase:old\", family: f, cells: [name, age], counters: {age: age}}";
    try (Server own = Server.start();
        Sluice old = new Sluice(own, entry).set("hbase", "{site: \"" + hbase.site() + "\"}")) {
      own.createUsers("t_old", KEYS);
      old.program(FormatOne.withHBase()).start().awaitCalm();
      try (Churn churn = Churn.users(own, "t_old", KEYS)) {
        churn.awaitMore(500);
        old.kill();
        old.program("sluice").start();
        churn.awaitMore(200);
      }
      List<String> rows = own.rows("SELECT id, name, age FROM raw.t_old");
      List<String> counts =
          own.rows("SELECT 'age', age, COUNT(*) FROM raw.t_old WHERE age IS NOT NULL GROUP BY 2");
      Wait.until("the rows and the counts")
          .untilAsserted(
              () -> {
                assertThat(hbase.rows("old", "f", "name", "age")).isEqualTo(rows);
                assertThat(hbase.counts("old_counts")).isEqualTo(counts);
              });
      assertThat(old.awaitCalm().table("hbase:old from raw.t_old").passes()).isZero();
      old.expect(0, "verify");
    }
  }

  private static Sluice pipeline(String tables) {
    return new Sluice(db, tables).set("hbase", "{site: \"" + hbase.site() + "\"}");
  }

  private static Put put(String row, String column, byte[] value) {
    return new Put(toBytes(row)).addColumn(FAMILY, toBytes(column), value);
  }

  private static void awaitWords(String query) {
    List<String> right = db.rows(query);
    Wait.until("the words")
        .untilAsserted(
            () ->
                assertThat(hbase.rows("text:words", "cf", "line", "word", "note", "secret"))
                    .isEqualTo(right));
  }

  private static void awaitCounts(String table, String query) {
    List<String> right = db.rows(query);
    Wait.until(table).untilAsserted(() -> assertThat(hbase.counts(table)).isEqualTo(right));
  }
}
