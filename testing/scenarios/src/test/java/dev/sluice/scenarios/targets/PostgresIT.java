package dev.sluice.scenarios.targets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSONObject;
import com.google.common.primitives.Longs;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import dev.sluice.hbase.CountView;
import dev.sluice.sandbox.PrivatePostgres;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Postgres;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import dev.sluice.store.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * PostgreSQL as the target, on one stack: the contract, the types, schema changes and the proof.
 * PostgresTypesTest and PostgresTablesTest go through many more cases without a stack.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PostgresIT extends TargetContract {
  private static final String ENTRIES =
      """
      - {from: raw.t_user, to: clean.t_user, keep: age >= 10}
      - {from: raw.kinds, to: clean.kinds}
      - {from: raw.Words, to: Clean.Words}
      - {from: raw.Words, to: log}
      - {from: raw.uses, to: clean.uses}
      - {from: raw.events, to: clean.events}
      - {from: raw.changing, to: clean.changing}
      - {from: raw.part_*, to: clean.parts, set: {Shard: _table}, key: [Shard, id]}
      - {from: raw_shop.*, to: shop.*, keep: {live: gone = 0}, mask: {email: hash}, deletes: mark, dropped-to: shop.*_dropped}
      """;

  private static final String KINDS =
      """
      INSERT INTO raw.kinds VALUES (%d, 18446744073709551615, -1234567890.0000000001, 0.1e0 + 0.2e0, b'1000000001', 2024, '2024-02-29',
        '2024-03-10 02:30:00.000123', '2024-11-03 13:30:00.5', '-838:59:58.5', 'b', 'x,z', '中😀 \\\\"', 'café€', '中文', 0x00FF80, '{"a": [1, 2.5]}')
      """;

  private static Server db;
  private static Postgres pg;
  private static Sluice sluice;

  @BeforeAll
  static void start() throws IOException, GeneralSecurityException {
    db = Server.shared();
    pg = new Postgres();
    db.createUsers("t_user", KEYS);
    db.createUsers("changing", 50);
    db.createUsers("part_1", 5);
    db.createUsers("part_2", 7);
    db.sql(
        """
        CREATE TABLE raw.kinds (id INT PRIMARY KEY, u BIGINT UNSIGNED, n DECIMAL(20,10), f DOUBLE, b BIT(10), y YEAR, d DATE, dt DATETIME(6),
          ts TIMESTAMP(1) NULL, t TIME(1), e ENUM('c','b'), s SET('z','x'), v VARCHAR(9), l VARCHAR(9) CHARACTER SET latin1,
          g TEXT CHARACTER SET gbk, bytes BLOB, j JSON);
        CREATE TABLE raw.Words (Word VARCHAR(9) CHARACTER SET latin1 PRIMARY KEY, TimesSeen INT);
        INSERT INTO raw.Words VALUES ('apple', 1), ('Berry', 2), ('été', 3), ('_x', 4);
        CREATE TABLE raw.uses (id INT PRIMARY KEY, word VARCHAR(9) CHARACTER SET latin1, FOREIGN KEY (word) REFERENCES raw.Words (Word) ON DELETE CASCADE);
        INSERT INTO raw.uses VALUES (1, 'berry'), (2, 'BERRY '), (3, '_x');
        CREATE TABLE raw.events (what VARCHAR(9), at DATETIME(3));
        INSERT INTO raw.events VALUES ('a', '2024-01-01'), ('a', '2024-01-01'), ('b', NULL);
        CREATE DATABASE raw_shop;
        CREATE TABLE raw_shop.People (id INT PRIMARY KEY, email VARCHAR(30), gone INT);
        INSERT INTO raw_shop.People VALUES (1, 'ann@example.org', 0), (2, 'bob@example.org', 0), (3, 'cy@example.org', 1);
        """
            + KINDS.formatted(1));
    sluice =
        new Sluice(db, ENTRIES)
            .account("target", pg.url(), "writer")
            .set("mask-key", "a-key-for-this-test");
    sluice.reportsOn(pg);
    sluice.start().awaitCalm();
  }

  @AfterAll
  static void stop() {
    try {
      if (sluice != null) {
        sluice.close();
      }
    } finally {
      pg.close();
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
    return Map.of("postgresql", () -> pg.rows("SELECT id, name, age FROM clean.t_user"));
  }

  @Test
  void aCrashOfTheServerLosesNothing() {
    try (Churn churn = Churn.users(db, "t_user", KEYS)) {
      churn.awaitMore(200);
      pg.server().crash();
      churn.awaitMore(200);
      pg.server().start();
      churn.awaitMore(200);
    }
    awaitRight();
  }

  @Test
  void valuesAreTheSameByTheFirstCopyAndByTheBinlog() {
    db.sql(
        KINDS.formatted(2)
            + "; SET sql_mode = ''; INSERT INTO raw.kinds (id, d, v) VALUES (3, 0, ''), (4, NULL, 'a\\0')");
    String row =
        "|18446744073709551615|-1234567890.0000000001|0.30000000000000004|513|2024|2024-02-29|2024-03-10 02:30:00.000123"
            + "|2024-11-03 05:30:00.5|-838:59:58.5|b|z,x|中😀 \\\"|café€|中文|\\x00ff80|{\"a\": [1, 2.5]}";
    pg.awaitRows(
        List.of(1 + row, 2 + row),
        "SELECT id, u, n, f, b, y, d, dt, ts AT TIME ZONE 'UTC', t, e, s, v, l, g, bytes, j FROM clean.kinds");
    pg.awaitRows(
        List.of("id=3|d", "id=4|v"),
        "SELECT shown_key, column_name FROM sluice.rejects WHERE target = 'clean.kinds'");
    assertThat(sluice.cli("rejects").output())
        .contains("no zero or impossible dates", "REPLACE(`v`, '\\0', '')");

    db.sql("UPDATE raw.kinds SET d = NULL, v = 'a' WHERE id > 2");
    pg.awaitRows(List.of("3|a", "4|a"), "SELECT id, v FROM clean.kinds WHERE id > 2");
    assertThat(pg.rows("SELECT 1 FROM sluice.rejects WHERE target = 'clean.kinds'")).isEmpty();
  }

  @Test
  void aKeyThatChangesOnlyItsCaseLeavesNoTwin() {
    db.sql(
        "UPDATE raw.Words SET Word = 'APPLE' WHERE Word = 'apple'; REPLACE INTO raw.Words VALUES ('ÉTÉ ', 30); DELETE FROM raw.Words WHERE Word = 'berry'");
    awaitCopy("Word, TimesSeen", "Words");
    // The cascade took rows that spell their parent's key otherwise.
    awaitCopy("*", "uses");
    Wait.until("the sink has it")
        .untilAsserted(() -> assertThat(sluice.runLog()).contains("Word='APPLE', TimesSeen=1"));

    pg.sql("UPDATE sluice.targets SET paused = TRUE WHERE target = 'clean.words'");
    sluice.awaitState("words", TableReport.State.PAUSED);
    db.sql("UPDATE raw.Words SET Word = 'Apple' WHERE Word = 'apple'");
    pg.sql("UPDATE sluice.targets SET paused = FALSE");
    awaitCopy("Word, TimesSeen", "Words");
  }

  /** There are enough rows that the search for extra ones takes several steps. */
  @Test
  void aReconcileFindsTwinsThoughTheTargetSortsOtherwise() {
    db.sql(
        "INSERT INTO raw.Words SELECT CONCAT(IF(n % 2, 'w', 'Z'), n), n FROM "
            + Server.numbers(700));
    awaitCopy("Word, TimesSeen", "Words");
    // A table that is rewritten is reconciled.
    pg.sql(
        "INSERT INTO clean.words VALUES ('W1', 1), ('z700', 700), ('中', 0); CLUSTER clean.words USING words_pkey");
    awaitCopy("Word, TimesSeen", "Words");
  }

  @Test
  void patternsMasksMarksShardsAndTablesWithoutAKeyWork() {
    db.sql(
        """
        DELETE FROM raw_shop.People WHERE id = 2;
        DELETE FROM raw.events WHERE what = 'a' LIMIT 1; INSERT INTO raw.events VALUES ('b', NULL), ('c', '2024-01-01 00:00:00.5');
        DELETE FROM raw.part_1 WHERE id = 2; UPDATE raw.part_2 SET age = 99
        """);
    pg.awaitRows(
        List.of("1|64|f", "2|64|t"),
        "SELECT id, length(email), _deleted_at IS NOT NULL FROM shop.people");
    pg.awaitRows(
        List.of("3|64|live"), "SELECT id, length(email), _dropped_by FROM shop.people_dropped");
    pg.awaitRows(
        List.of("a|2024-01-01 00:00:00", "b|null", "b|null", "c|2024-01-01 00:00:00.5"),
        "SELECT what, at FROM clean.events");
    pg.awaitRows(
        db.rows(
            "SELECT 'part_1', id, age FROM raw.part_1 UNION ALL SELECT 'part_2', id, age FROM raw.part_2"),
        "SELECT shard, id, age FROM clean.parts");

    Api api = Api.of(sluice.running());
    assertThat(api.object("/api/tables/shop.people/rows/1").getString("email"))
        .matches("\\p{XDigit}{64}");
    assertThat(
            api.array("/api/tables/clean.changing/rows?limit=2&from=9").stream()
                .map(row -> ((JSONObject) row).getString("id")))
        .containsExactly("9", "10");
  }

  @Test
  void theTargetFollowsSchemaChangesAndComesBackWhenItIsEmptied() {
    db.sql(
        "ALTER TABLE raw.changing ADD City VARCHAR(9) DEFAULT 'Oslo', MODIFY age BIGINT UNSIGNED; UPDATE raw.changing SET age = 18446744073709551615 WHERE id = 1");
    awaitCopy("id, name, age, City", "changing");
    db.sql(
        "ALTER TABLE raw.changing CHANGE name Nick VARCHAR(40), DROP age; INSERT INTO raw.changing VALUES (51, REPEAT('x', 40), NULL)");
    awaitCopy("*", "changing");
    pg.sql("TRUNCATE clean.changing");
    awaitCopy("*", "changing");
  }

  /** HBase itself is not needed for that. */
  @Test
  void theCountsOfAnHBaseSinkAreReadFromItsMirror() throws InterruptedException {
    pg.sql(
        "CREATE TABLE public.mirror (\"_count:Word\" varchar(768)); INSERT INTO public.mirror VALUES ('to'), ('to'), ('To'), ('it''s 中'), (NULL)");
    TableName mirror = new TableName("public", "mirror");
    Layout layout =
        new Layout(
            new Sink("hbase", "words"),
            mirror,
            List.of(new Column("_count:Word", Counters.TYPE, true)),
            List.of(),
            List.of(),
            null);
    Map<String, Long> counts = new HashMap<>();
    try (Session session =
        Session.open(Account.of(pg.url(), PrivatePostgres.ADMIN, pg.server().adminPassword()))) {
      CountView view = new CountView(session, mirror, layout);
      view.scan(
          rows ->
              rows.forEach(
                  (key, cells) ->
                      counts.put(view.show(key), Longs.fromByteArray(cells.values().get("Word")))));
    }
    pg.sql("DROP TABLE public.mirror");
    assertThat(counts)
        .isEqualTo(Map.of("count of 'to'", 2L, "count of 'To'", 1L, "count of 'it's 中'", 1L));
  }

  /** It comes after the tests that have no order. */
  @Test
  @Order(Order.DEFAULT + 1)
  void verifyFindsEachPlantedFaultAndRepairMendsIt() {
    db.sql("REPLACE INTO raw.t_user VALUES (2001, 'ann', 20), (2002, 'bob', 20)");
    awaitRight();
    sluice.awaitCalm();
    pg.sql(
        """
        DELETE FROM clean.t_user WHERE id = 2001; UPDATE clean.t_user SET name = 'BOB' WHERE id = 2002;
        INSERT INTO clean.words VALUES ('_X', 4); UPDATE clean.kinds SET t = t + interval '0.1 s' WHERE id = 1;
        UPDATE clean.events SET what = 'z' WHERE what = 'a' AND _copy = 1
        """);
    try (Churn churn = Churn.users(db, "t_user", KEYS)) {
      churn.awaitMore(10);
      String found = sluice.expect(1, "verify");
      assertThat(
              found
                  .lines()
                  .map(String::strip)
                  .filter(line -> line.matches("(missing|extra|different) \\w+=.*")))
          .containsExactlyInAnyOrder(
              "missing id=2001",
              "different id=2002 (name)",
              "extra Word='_X'",
              "different id=1 (t)");
    }
    assertThat(sluice.expect(1, "status")).contains("verify found 2 wrong row(s)");
    sluice.expect(0, "verify", "--repair");
    awaitRight();
    awaitCopy("Word, TimesSeen", "Words");
    assertThat(pg.rows("SELECT DISTINCT t FROM clean.kinds WHERE id < 3"))
        .containsExactly("-838:59:58.5");
    assertThat(pg.rows("SELECT what FROM clean.events"))
        .isEqualTo(db.rows("SELECT what FROM raw.events"));
    assertThat(sluice.expect(0, "explain", "clean.words", "_X")).contains("Word='_x'", "is right");
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void aRuleChangeIsApplied() {

    sluice.tables(
        ENTRIES.replace(
            "keep: age >= 10", "keep: age >= 18, set: {Loud: UPPER(name)}, omit: [name]"));
    assertThat(sluice.expect(0, "apply", "--yes")).contains("ADD COLUMN \"loud\"");
    pg.awaitRows(
        db.rows("SELECT id, NULL, UPPER(name) FROM raw.t_user WHERE age >= 18"),
        "SELECT id, name, loud FROM clean.t_user");
  }

  @Test
  @Order(Order.DEFAULT + 3)
  void viewsAreInItsOwnSqlAndReachASink() {
    String totals =
        "SELECT u.age, count(*) AS n, sum(u.id) / 2 AS half, string_agg(DISTINCT w.word, ',') AS words FROM clean.t_user u LEFT JOIN raw.uses w ON w.id = u.id GROUP BY u.age";
    sluice.tables(
        ENTRIES
            + Sluice.view("totals", totals)
            + Sluice.view(
                "late",
                "SELECT id, name || '!' AS loud, 1.5::numeric(4,2) AS n FROM raw.t_user WHERE id > 2000")
            + """
        - {from: clean.late, to: log, keep: loud LIKE 'ann%'}
        - {from: raw.t_user, to: clean.oldest, one-per: name, prefer: age DESC}
        """);
    try (Churn churn = Churn.users(db, "t_user", KEYS)) {
      assertThat(sluice.expect(0, "apply", "--yes")).contains("The view would be built");
      sluice.awaitState("totals", TableReport.State.LIVE);
      churn.awaitMore(100);
    }
    db.sql(
        "INSERT INTO raw.t_user VALUES (2003, 'ANN ', 30), (2004, 'anna', NULL), (2005, 'Anna', 1)");

    pg.awaitRows(
        db.rows(
            "SELECT u.age, COUNT(*), SUM(u.id) DIV 2, GROUP_CONCAT(w.word) FROM raw.t_user u LEFT JOIN raw.uses w ON w.id = u.id WHERE u.age >= 10 GROUP BY u.age"),
        "SELECT age, n, half, words FROM clean.totals");
    pg.awaitRows(
        db.rows(
            "SELECT id FROM raw.t_user u WHERE NOT EXISTS (SELECT 1 FROM raw.t_user b WHERE b.name = u.name AND (IFNULL(b.age, -1), b.id) > (IFNULL(u.age, -1), u.id))"),
        "SELECT id FROM clean.oldest");
    sluice.running().awaitOutput("id=2004, loud='anna!', n=1.50");
    pg.sql("UPDATE clean.late SET loud = 'wrong' WHERE id = 2002");
    assertThat(sluice.awaitCalm().expect(0, "verify", "--repair"))
        .contains(
            "different id=2002",
            "clean.totals: right",
            "clean.oldest: right",
            "log from clean.late: right");
    Api api = Api.of(sluice.running());
    assertThat(api.get(200, "/api/tables/clean.oldest/explain?key=2001"))
        .contains("The row id=2003 has the same name");
    assertThat(api.object("/api/tables/clean.late/rows/2002").getString("loud")).isEqualTo("bob!");
  }

  @Test
  @Order(Order.DEFAULT + 4)
  void destroyLeavesNoTableAndInitPrintsTheRoleThatANewPipelineNeeds() throws IOException {
    sluice.kill();
    pg.awaitRows(List.of(), "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'");
    sluice.expect(0, "destroy", "--yes", "--drop-targets");
    assertThat(
            pg.rows(
                "SELECT tablename FROM pg_tables WHERE schemaname IN ('clean', 'shop') OR tablename ~ '^(mirror|view|copy|all)_' UNION SELECT target FROM sluice.targets"))
        .isEmpty();

    pg.sql("DROP SCHEMA sluice CASCADE");
    Files.delete(sluice.file());
    Stream.of("SLUICE_INIT_PASSWORD", "SLUICE_SOURCE_PASSWORD", "SLUICE_TARGET_PASSWORD")
        .forEach(name -> sluice.environment().put(name, Server.PASSWORD));
    String steps =
        sluice.expect(
            0,
            "init",
            "--server",
            db.database().url(),
            "--user",
            "reader",
            "--reader",
            "reader",
            "--table",
            "raw.Words",
            "--to-server",
            pg.url());
    pg.sql(
        steps
            .lines()
            .filter(line -> line.matches(" *(CREATE|ALTER) (ROLE|SCHEMA) .*"))
            .collect(joining())
            .replace("<'password'>", "'" + Server.PASSWORD + "'"));
    assertThat(sluice.expect(0, "preview")).contains("CREATE TABLE \"raw_clean\".\"words\"");
  }

  private static void awaitCopy(String columns, String table) {
    pg.awaitRows(
        db.rows("SELECT " + columns + " FROM raw." + table),
        "SELECT " + columns + " FROM clean." + table);
  }
}
