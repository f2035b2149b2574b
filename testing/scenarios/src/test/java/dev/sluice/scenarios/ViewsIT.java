package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.web.Browser;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One pipeline with views of every kind, through kills, migrations, new rules and repairs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ViewsIT {
  private static final String WIDE =
      "SELECT o.id, o.total, c.name, n.name AS country, (SELECT GROUP_CONCAT(t.tag ORDER BY t.tag) FROM raw.tag t WHERE t.purchase = o.id) AS tags"
          + " FROM raw.purchase o JOIN clean.customer c ON c.id = o.customer LEFT JOIN raw.country n ON n.code = c.country";
  private static final String TOTALS =
      "SELECT LOWER(country) AS country, COUNT(*) AS n, SUM(total) AS total FROM clean.wide GROUP BY LOWER(country)";
  private static final String TABLES =
      """
      - {from: raw.customer, to: clean.customer, keep: age >= 10, set: {name: TRIM(name)}, omit: password}
      - {from: raw.customer, to: clean.newest, set: {name: TRIM(name)}, omit: password, one-per: name, prefer: age DESC}
      - {from: raw.big_spender, to: clean.big_spender}
      - {from: clean.wide, to: log, keep: total = 777}
      """
          + Sluice.view("totals", TOTALS)
          + Sluice.view("wide", WIDE);
  private static final String WRITES =
      """
      REPLACE INTO raw.country VALUES (CONCAT(ELT(1 + {k} % 2, 'c', 'C'), {n} % 9), 'n{n}')
      DELETE FROM raw.country WHERE code = 'c{n}'
      REPLACE INTO raw.customer (id, name, age, country, password) VALUES ({k} % 60, ' p{n}', {j} % 30, 'c{n}', 'private')
      DELETE FROM raw.customer WHERE id = {k}
      REPLACE INTO raw.purchase VALUES ({k}, {j} % 60, {n})
      DELETE FROM raw.purchase WHERE id = {k}
      INSERT INTO raw.tag VALUES ({k}, 't{n}')
      DELETE FROM raw.tag WHERE purchase = {k} LIMIT 1
      """;

  private static Server db;
  private static Sluice sluice;
  private static int minimumAge = 10;

  @BeforeAll
  static void start() {
    db = Server.shared();
    db.sql(
        """
        USE raw;
        CREATE TABLE country (code VARCHAR(4) PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20), age INT, country VARCHAR(4), password VARCHAR(20));
        CREATE TABLE purchase (id INT PRIMARY KEY, customer INT, total DECIMAL(8,2));
        CREATE TABLE tag (purchase INT, tag VARCHAR(9));
        CREATE VIEW big_spender AS SELECT c.id, c.age, SUM(o.total) AS spent FROM customer c JOIN purchase o ON o.customer = c.id
          WHERE EXISTS (SELECT 1 FROM country n WHERE n.code = c.country) GROUP BY c.id HAVING SUM(o.total) > 20;
        """
            + "INSERT INTO customer SELECT n, CONCAT(' p', n % 20), n % 30, CONCAT('c', n % 9), 'private' FROM "
            + Server.numbers(60)
            + "; INSERT INTO purchase SELECT n, n % 60, n % 20 FROM "
            + Server.numbers(300));
    sluice = new Sluice(db, TABLES);
  }

  @AfterAll
  static void stop() {
    try (Sluice ending = sluice) {
      assertThat(ending.runLog()).doesNotContain("keeps trying", "\tat ");
    }
  }

  @Test
  @Order(1)
  void checkNamesWhatEachViewNeedsOrWhyItIsRefused() {
    sluice.tables(
        TABLES
            + Sluice.view("leak", "SELECT id FROM raw.customer WHERE password LIKE 'p%'")
            + Sluice.view("one", "SELECT id FROM clean.other")
            + Sluice.view("other", "SELECT id FROM clean.one")
            + Sluice.view("lost", "SELECT id FROM raw.nothing")
            + Sluice.view("every", "SELECT * FROM raw.customer"));
    assertThat(sluice.expect(2, "check", "--all"))
        .contains(
            "names the column password of raw.customer, which another entry omits or masks",
            "Views read each other in a circle",
            "The source has no table raw.nothing",
            "clean.wide adds an index on clean.customer (`country`)",
            "clean.totals needs these private tables: the rows that are grouped; the totals of each group",
            "Let no analyst's account read it");
    assertThat(db.rows("SHOW TABLES FROM clean")).isEmpty();
  }

  @Test
  @Order(2)
  void viewsFollowWritesThroughAKillAndAreProvedUnderThem() {
    sluice.tables(TABLES + Sluice.view("every", "SELECT * FROM raw.customer"));
    try (Churn churn = new Churn(db, 1, 300, WRITES)) {
      sluice.start().awaitState("totals", TableReport.State.LIVE);
      churn.awaitMore(300);
      sluice.kill();
      sluice.start();
      assertThat(sluice.expect(0, "verify"))
          .contains("clean.wide: right", "clean.newest: right", "log from clean.wide: right");
    }
    awaitViews();
    assertThat(
            db.rows(
                "SELECT TABLE_NAME FROM information_schema.COLUMNS WHERE COLUMN_NAME = 'password' AND TABLE_SCHEMA IN ('clean', 'sluice')"))
        .isEmpty();
    assertThat(sluice.awaitCalm().expect(0, "status", "--all"))
        .contains("clean.big_spender", "clean.totals");
  }

  @Test
  @Order(3)
  void aRowIsExplainedAndReachesASink() {
    db.sql(
        """
        INSERT INTO raw.customer VALUES (901, 'twin', 20, NULL, ''), (902, ' TWIN', 25, NULL, '');
        INSERT INTO raw.purchase VALUES (901, 7000, 1), (902, 902, 777)
        """);
    awaitViews();
    sluice.running().awaitOutput("777.00");
    assertThat(sluice.expect(0, "explain", "clean.newest", "901"))
        .contains("The row id=902 has the same name, and is preferred.");
    Api api = Api.of(sluice.running());
    assertThat(api.get(200, "/api/tables/clean.wide/explain?key=901"))
        .contains("clean.customer has no row with id=7000");
    assertThat(api.get(200, "/api/tables/clean.wide/rows/902")).contains("\"name\":\"TWIN\"");

    api.get(
        404,
        "/api/tables/"
            + db.value("SELECT MIN(target) FROM sluice.targets WHERE target LIKE 'sluice.copy%'")
            + "/rows");

    try (Browser browser = new Browser()) {
      browser.driver().get(api.link());
      browser.awaitText(".lineage", "raw.purchase", "clean.wide", "clean.totals");
      assertThat(browser.find(".lineage svg").getDomProperty("textContent"))
          .contains("clean.totals reads clean.wide");
    }
  }

  @Test
  @Order(4)
  void aWrongRowIsFoundAndRepairedAndAPauseLosesNothing() {
    db.sql(
        "ALTER TABLE clean.wide ADD INDEX mine (name); UPDATE clean.wide SET total = 1 WHERE id = 902");
    Api api = Api.of(sluice.running());
    assertThat(api.post(200, "/api/tables/clean.wide/verify?wait=true&repair=true", ""))
        .contains("\"different\":1", "\"repaired\":1", "id=902");
    assertThat(db.rows("SHOW INDEX FROM clean.wide WHERE Key_name = 'mine'")).hasSize(1);

    api.post(200, "/api/tables/clean.wide/pause", "");
    sluice.awaitState("wide", TableReport.State.PAUSED);
    db.sql("UPDATE raw.customer SET name = 'paused' WHERE id = 902");
    db.awaitRows(List.of("paused"), "SELECT name FROM clean.newest WHERE id = 902");
    assertThat(db.value("SELECT name FROM clean.wide WHERE id = 902")).isEqualTo("TWIN");
    api.post(200, "/api/tables/clean.wide/resume", "");
    awaitViews();
  }

  @Test
  @Order(5)
  void viewsFollowMigrationsAndNewRulesBeneathThem() {
    String build = "SELECT build FROM sluice.views WHERE target = 'clean.wide'";
    String before = db.value(build);
    db.sql(
        "ALTER TABLE raw.country ADD flag INT AFTER name; INSERT INTO raw.country VALUES ('new', 'Newland', 1); UPDATE raw.customer SET country = 'NEW' WHERE id = 902");
    awaitViews();
    assertThat(db.value(build)).as("a column that no view reads").isEqualTo(before);

    db.sql(
        "ALTER TABLE raw.purchase MODIFY total DECIMAL(12,4); UPDATE raw.purchase SET total = total + 0.0001 WHERE id % 2 = 0; TRUNCATE raw.tag");
    db.sql("ALTER TABLE raw.customer ADD password_backup INT");
    minimumAge = 22;
    sluice.tables(
        TABLES.replace("age >= 10", "age >= 22")
            + Sluice.view("ages", "SELECT DISTINCT age FROM clean.customer")
            + Sluice.view("later", "SELECT * FROM raw.customer"));
    assertThat(sluice.expect(0, "apply", "--yes"))
        .contains(
            "clean.ages\n  The view would be built. The target would gain",
            "clean.every\n  It would no longer be followed");
    awaitViews();
    db.awaitEqual(
        "SELECT DISTINCT age FROM raw.customer WHERE age >= 22", "SELECT age FROM clean.ages");
    sluice.awaitCalm().expect(0, "verify");
    assertThat(db.rows("SHOW COLUMNS FROM clean.later"))
        .noneMatch(column -> column.startsWith("password"));
    assertThat(
            db.value(
                "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_NAME LIKE 'mirror%' AND TABLE_SCHEMA = 'sluice'"))
        .isEqualTo("1");
  }

  @Test
  @Order(6)
  void aViewIsStoppedForAsLongAsATableThatItReads() {
    db.sql("ALTER TABLE raw.customer CHANGE age years INT");
    sluice.awaitState("customer", TableReport.State.STOPPED);
    sluice.awaitState("totals", TableReport.State.STOPPED);

    db.sql("ALTER TABLE raw.customer CHANGE years age INT");

    sluice.awaitState("totals", TableReport.State.LIVE);
    awaitViews();
  }

  @Test
  @Order(7)
  void destroyLeavesNoPrivateTable() {
    sluice.stop();
    sluice.expect(0, "destroy", "--yes");
    assertThat(db.rows("SHOW TABLES FROM sluice"))
        .noneMatch(table -> table.matches("(view|copy|all|mirror)_.*"));
    assertThat(db.rows("SELECT 1 FROM sluice.readers UNION ALL SELECT 1 FROM sluice.views"))
        .isEmpty();
    assertThat(db.rows("SELECT id FROM clean.wide")).isNotEmpty();
  }

  private static void awaitViews() {
    String wide =
        WIDE.replace("c.name,", "TRIM(c.name) AS name,")
            .replace("clean.customer c ON", "raw.customer c ON c.age >= " + minimumAge + " AND");
    db.awaitEqual(wide, "SELECT id, total, name, country, tags FROM clean.wide");
    db.awaitEqual(
        TOTALS.replace("clean.wide", "(" + wide + ") wide"),
        "SELECT country, n, total FROM clean.totals");
    db.awaitEqual("SELECT * FROM raw.big_spender", "SELECT id, age, spent FROM clean.big_spender");
    db.awaitEqual(
        "SELECT id, TRIM(name) FROM raw.customer c WHERE NOT EXISTS (SELECT 1 FROM raw.customer b WHERE TRIM(b.name) = TRIM(c.name) AND (b.age, b.id) > (c.age, c.id))",
        "SELECT id, name FROM clean.newest");
  }
}
