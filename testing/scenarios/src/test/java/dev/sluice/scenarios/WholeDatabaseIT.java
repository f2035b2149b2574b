package dev.sluice.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import dev.sluice.scenarios.web.Browser;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One pattern follows a database, and the tests change its file while it runs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WholeDatabaseIT {
  private static final String KEY = "the first key of the masks";
  private static final String PATTERN =
      """
      - from: raw.*
        to: clean.*
        except: ["tmp_*"]
        keep: {live: is_deleted = 0}
        omit: ["*password*"]
        mask: {"*email*": email, phone: digits, passport: hash, surname: name}
      """;
  private static final String OWN =
      """
      - from: raw.person
        to: clean.person
        keep: {old_enough: age >= 10}
        set: {email: LOWER(email)}
        rename: {id: person_id, nick: nickname}
      - from: raw.orders
        to: clean.orders
        keep: {paid: total > 0, small: total < 18}
        only: [id, person, total, note, email]
        rename: {person: buyer}
        deletes: mark
        dropped-to: clean.orders_dropped
      - {from: raw.event, to: clean.event, keep: {recent: at >= CURDATE() - INTERVAL 90 DAY}}
      - {from: raw.born, to: clean.born, set: {days: "DATEDIFF(CURDATE(), day)", parsed: "PARSE_DATE(text, '%d/%m/%Y')"}}
      """;
  private static final String KEYLESS_WRITES =
      """
      INSERT INTO raw.# VALUES ({n}, IF({n} % 5, 't{n}', NULL), 0), ({n}, 'twin', {n} % 2)
      UPDATE raw.# SET is_deleted = 1 - is_deleted WHERE person = {n} LIMIT 2
      UPDATE raw.# SET tag = 'u{n}' WHERE person = {k} LIMIT 1
      DELETE FROM raw.# WHERE person = {n} LIMIT 3
      """;

  private static Server db;
  private static Sluice sluice;
  private static String tables = PATTERN + OWN;

  @BeforeAll
  static void start() {
    db = Server.shared();
    db.sql(
        """
        USE raw;
        CREATE TABLE person (id INT PRIMARY KEY, nick VARCHAR(9), age INT, email VARCHAR(20), phone VARCHAR(20),
          passport VARCHAR(9) CHARACTER SET latin1, surname VARCHAR(20), password_hash VARCHAR(20), is_deleted INT, KEY (email), KEY (nick));
        INSERT INTO person SELECT n, CONCAT('n', n), n, CONCAT('Private', n, '@a.org'), CONCAT('+1 555-', 1000 + n),
          CONCAT('é', n), 'Private Name', 'private', n % 7 = 0 FROM NUMBERS(60);
        INSERT INTO person (id, age, is_deleted) VALUES (0, 50, 0);
        CREATE TABLE ticket (id INT PRIMARY KEY, from_email VARCHAR(99), phone CHAR(30));
        INSERT INTO ticket SELECT id, CONCAT(' ', UPPER(email)), phone FROM person;
        CREATE TABLE orders (id INT PRIMARY KEY, person INT, total INT, note VARCHAR(20), email VARCHAR(20), card VARCHAR(20),
          FOREIGN KEY (person) REFERENCES person (id) ON DELETE CASCADE);
        INSERT INTO orders SELECT n, n, n % 20, 'note', 'private@a.org', 'private' FROM NUMBERS(60);
        CREATE TABLE link (person INT, tag VARCHAR(9), is_deleted INT);
        INSERT INTO link SELECT n % 50, 'twin', 0 FROM NUMBERS(3000);
        CREATE TABLE legacy (person INT, tag VARCHAR(9), is_deleted INT) ENGINE = MyISAM;
        INSERT INTO legacy SELECT * FROM link LIMIT 100;
        CREATE TABLE event (id INT PRIMARY KEY, at DATETIME, KEY (at));
        INSERT INTO event SELECT n, NOW() - INTERVAL n HOUR FROM NUMBERS(5000);
        CREATE TABLE born (id INT PRIMARY KEY, day DATE, text VARCHAR(10));
        INSERT INTO born VALUES (1, '2000-02-29', '29/02/2000'), (2, NULL, '31/02/2000');
        CREATE TABLE subscriber (email VARCHAR(20) PRIMARY KEY);
        CREATE TABLE tmp_import (id INT PRIMARY KEY);
        """
                .transform(
                    script ->
                        Pattern.compile("NUMBERS\\((\\d+)\\)")
                            .matcher(script)
                            .replaceAll(count -> Server.numbers(Integer.parseInt(count.group(1)))))
            + IntStream.range(0, 5)
                .mapToObj("CREATE TABLE plain_%d (id INT PRIMARY KEY, is_deleted INT);"::formatted)
                .collect(joining()));
    sluice = new Sluice(db, tables).set("mask-key", KEY).set("http", "{edit-rules: on}").start();
  }

  @AfterAll
  static void stop() {
    try (Sluice ending = sluice) {
      assertThat(ending.runLog())
          .doesNotContain("keeps trying", KEY)
          .doesNotContainIgnoringCase("private");
    }
  }

  @Test
  @Order(1)
  void aTableThatCannotBeFollowedIsNamedAndBlocksNoOther() {
    sluice.awaitState("subscriber", TableReport.State.STOPPED);
    db.awaitEqual(
        "SELECT id, nick, age FROM raw.person WHERE age >= 10 AND is_deleted = 0",
        "SELECT person_id, nickname, age FROM clean.person");
    assertThat(columnsOf("person")).doesNotContain("password_hash", "id");
    assertThat(columnsOf("orders"))
        .containsExactlyInAnyOrder("id", "buyer", "total", "note", "email", "_deleted_at");
    assertThat(columnsOf("tmp_import")).isEmpty();
    Wait.until("the others are live")
        .untilAsserted(
            () ->
                assertThat(sluice.expect(1, "status"))
                    .contains(
                        "14 tables: 13 live, 1 stopped",
                        "The key column email of raw.subscriber is masked")
                    .doesNotContain("clean.plain_0"));

    try (Browser browser = new Browser()) {
      browser.driver().get(Api.of(sluice.running()).link());
      browser.awaitText(".listing li", "clean.subscriber", "stopped", "is masked");
      browser.find(".directory input").sendKeys("TICK");
      browser.awaitText(".directory", "1 of 14 tables");
      browser.button(".listing", "clean.ticket").click();
      browser.awaitText("section[aria-label='clean.ticket']", "*email* as email");
      assertThat(browser.find("section[aria-label='clean.ticket']").getText())
          .doesNotContain("is_deleted");
    }

    db.sql("DROP TABLE raw.subscriber");
    sluice.awaitCalm();
  }

  @Test
  @Order(2)
  void masksKeepJoinsAndNoCommandShowsWhatTheyHide() {
    assertThat(db.value("SELECT passport FROM clean.person WHERE person_id = 10"))
        .isEqualTo(hash(KEY, "é10"));
    assertThat(
            db.value(
                "SELECT email, phone, passport, surname FROM clean.person WHERE person_id = 0"))
        .isEqualTo("null|null|null|null");
    assertThat(
            db.rows(
                "SELECT p.person_id, t.id FROM clean.person p JOIN clean.ticket t ON t.from_email = p.email OR t.phone = p.phone"))
        .isEqualTo(
            db.rows("SELECT id, id FROM raw.person WHERE age >= 10 AND is_deleted = 0 AND id > 0"));

    Api api = Api.of(sluice.running());
    assertThat(
            sluice.expect(0, "explain", "clean.person", "10")
                + sluice.expect(0, "preview")
                + sluice.expect(0, "tail", "--from-beginning", "--no-follow")
                + api.get(200, "/api/tables/clean.person/rows")
                + api.post(200, "/api/tables/clean.orders/preview", "{}")
                + db.rows("SELECT plan FROM sluice.targets"))
        .contains("(masked)", "nickname")
        .doesNotContain("555-1010", "é10", KEY)
        .doesNotContainIgnoringCase("private");
    assertThat(
            api.post(
                200,
                "/api/tables/clean.ticket/preview",
                "{\"keep\":[{\"name\":\"a\",\"expression\":\"phone > '5'\"}]}"))
        .contains("cannot be tried here");
  }

  @Test
  @Order(3)
  void deletedRowsAreMarkedAndDroppedRowsKept() {
    db.sql(
        """
        DELETE FROM raw.orders WHERE id IN (1, 20);
        DELETE FROM raw.person WHERE id = 2;
        UPDATE raw.orders SET total = 0 WHERE id = 3;
        UPDATE raw.orders SET id = 104 WHERE id = 4;
        UPDATE raw.orders SET total = 5 WHERE id = 19;
        BEGIN; INSERT INTO raw.orders (id, total) VALUES (100, 1), (101, 0); DELETE FROM raw.orders WHERE id IN (100, 101); COMMIT
        """);
    String live = "SELECT id, total, 0 FROM raw.orders WHERE total BETWEEN 1 AND 17";
    String marks = "SELECT id, total, _deleted_at IS NOT NULL FROM clean.orders";
    db.awaitEqual(
        live + " UNION ALL SELECT 1, 1, 1 UNION ALL SELECT 2, 2, 1 UNION ALL SELECT 100, 1, 1",
        marks);
    db.awaitEqual(
        "SELECT id, IF(total > 0, 'small', 'paid') FROM raw.orders WHERE total NOT BETWEEN 1 AND 17",
        "SELECT id, _dropped_by FROM clean.orders_dropped WHERE email LIKE '%@example.com'");

    db.sql(
        """
        UPDATE clean.orders SET _deleted_at = IF(id = 5, NOW(), NULL) WHERE id IN (1, 5);
        INSERT INTO clean.orders (id, _deleted_at) VALUES (3, NOW());
        UPDATE clean.orders_dropped SET _dropped_by = 'small' WHERE id = 3;
        DELETE FROM clean.link WHERE person = 1 LIMIT 2;
        UPDATE clean.link SET tag = 'planted' WHERE person = 2 LIMIT 1
        """);
    assertThat(sluice.expect(0, "verify", "--repair"))
        .contains(
            "extra id=1",
            "extra id=3",
            "different id=5 (_deleted_at)",
            "different id=3 (_dropped_by)",
            "clean.link: right after repair. 3,000 source rows; 2 missing, 0 extra, 1 different");
    db.awaitEqual(
        live + " UNION ALL SELECT 1, 1, 1 UNION ALL SELECT 2, 2, 1 UNION ALL SELECT 100, 1, 1",
        marks);
    awaitKeyless("link");
  }

  @Test
  @Order(4)
  void aTableWithoutAKeyStaysRightThroughDdlAndAKill() {
    try (Churn churn = new Churn(db, 16, 50, KEYLESS_WRITES.replace("#", "link"))) {
      churn.awaitMore(100);
      db.sql(
          "ALTER TABLE raw.link ADD INDEX (tag); INSERT INTO raw.legacy VALUES (1, NULL, 0), (1, NULL, 0); ALTER TABLE raw.legacy ADD INDEX (tag)");
      churn.awaitMore(100);
      sluice.kill();
      sluice.start();
      db.sql("DELETE FROM raw.legacy WHERE person = 1 LIMIT 3");
      assertThat(sluice.expect(0, "verify", "--table", "clean.link"))
          .contains("clean.link: right.");
      churn.awaitMore(100);
    }
    awaitKeyless("link");
    awaitKeyless("legacy");

    db.sql(
        """
        CREATE TRIGGER clean.picky BEFORE INSERT ON clean.legacy FOR EACH ROW SET NEW._copy = IF(NEW.tag = 'bad', NULL, NEW._copy);
        INSERT INTO raw.legacy VALUES (1, 'bad', 0), (1, 'bad', 0)
        """);
    assertThat(sluice.expect(0, "verify", "--table", "clean.legacy"))
        .contains("clean.legacy: right", "2 refused");
    assertThat(sluice.expect(0, "rejects", "--table", "clean.legacy")).contains("cannot be NULL");
    db.sql("DROP TRIGGER clean.picky");
    sluice.expect(0, "verify", "--repair", "--table", "clean.legacy");
    awaitKeyless("legacy");
    assertThat(db.rows("SELECT * FROM sluice.rejects WHERE target = 'clean.legacy'")).isEmpty();

    db.sql(
        """
        CREATE TABLE raw.tmp_owner (id INT PRIMARY KEY);
        INSERT INTO raw.tmp_owner SELECT DISTINCT person FROM raw.link;
        ALTER TABLE raw.link ADD FOREIGN KEY (person) REFERENCES raw.tmp_owner (id) ON DELETE CASCADE
        """);
    try (Churn churn = new Churn(db, 17, 50, "REPLACE INTO raw.tmp_owner VALUES (100 + {n})")) {
      churn.awaitMore(100);
      db.sql("DELETE FROM raw.tmp_owner WHERE id > 40");
      awaitKeyless("link");
    }
  }

  @Test
  @Order(5)
  void applyShowsWhatChangesAndDisturbsNoOtherTable() {
    long passes = sluice.awaitCalm().table("event").passes();
    db.sql(
        """
        CREATE TABLE raw.coupon (id INT PRIMARY KEY, is_deleted INT, old_password INT);
        INSERT INTO raw.coupon VALUES (1, 0, 0), (2, 1, 0);
        CREATE TABLE raw._person_gho LIKE raw.person;
        ALTER TABLE raw.ticket ADD note VARCHAR(9) DEFAULT 'n', ADD to_email VARCHAR(20) DEFAULT 'private@b.org'
        """);
    Wait.until("the new table is named")
        .untilAsserted(
            () ->
                assertThat(sluice.report().notes())
                    .singleElement()
                    .asString()
                    .contains("raw.coupon is held back", "admit: [coupon]"));
    db.awaitRows(List.of("1"), "SELECT DISTINCT to_email LIKE '%@example.com' FROM clean.ticket");
    assertThat(columnsOf("ticket")).doesNotContain("note");

    tables =
        PATTERN
            + "  admit: [coupon, ticket.note]\n"
            + OWN.replace("age >= 10", "age >= 20")
                .replace("id: person_id", "id: pid")
                .replace("  deletes:", "  mask: {note: hash}\n  deletes:");
    sluice.tables(tables);
    assertThat(sluice.cli("status").output())
        .contains("The file differs from what runs", "sluice apply");
    assertThat(sluice.expect(2, "apply")).contains("--yes");
    assertThat(sluice.expect(0, "apply", "--yes"))
        .contains(
            "clean.coupon\n  The target would gain 1, lose 0",
            "marked as deleted would lose their values in note")
        .doesNotContain("clean.event");

    db.sql("INSERT INTO raw.coupon VALUES (3, 0, 0)");
    db.awaitEqual(
        "SELECT id, is_deleted FROM raw.coupon WHERE is_deleted = 0", "SELECT * FROM clean.coupon");
    db.awaitEqual(
        "SELECT id, nick FROM raw.person WHERE age >= 20 AND is_deleted = 0",
        "SELECT pid, nickname FROM clean.person");
    db.awaitEqual("SELECT id, note FROM raw.ticket", "SELECT id, note FROM clean.ticket");
    db.awaitRows(
        List.of("0|" + hash(KEY, "note"), "1|null"),
        "SELECT DISTINCT _deleted_at IS NOT NULL, note FROM clean.orders");
    assertThat(sluice.awaitCalm().table("event").passes()).isEqualTo(passes);
  }

  @Test
  @Order(6)
  void aNewKeyRewritesTheRowsAndABadFileChangesNothing() {
    sluice.tables(
        tables.replace("is_deleted = 0", "is_deletd = 0").replace("*password*", "*pasword*"));
    assertThat(sluice.expect(2, "apply", "--yes"))
        .contains(
            "The keep rule live applies to no table",
            "Did you mean is_deleted?",
            "*pasword* under omit applies to no table");

    sluice.tables(tables).set("mask-key", "another").expect(0, "apply", "--yes", "--no-preview");

    db.awaitRows(
        List.of(hash("another", "é30")), "SELECT passport FROM clean.person WHERE pid = 30");
  }

  @Test
  @Order(7)
  void aTableThatLosesAFiltersColumnStops() {
    db.sql("ALTER TABLE raw.plain_0 DROP is_deleted; INSERT INTO raw.plain_0 VALUES (1)");
    sluice.awaitState("plain_0", TableReport.State.STOPPED);
    assertThat(sluice.table("plain_0").detail())
        .contains("live", "is_deleted", "dropped or renamed");
    assertThat(db.rows("SELECT * FROM clean.plain_0")).isEmpty();

    db.sql("DROP TABLE raw.plain_0");
    assertThat(sluice.awaitCalm().report().notes())
        .anyMatch(note -> note.contains("clean.plain_0 is no longer followed"));
  }

  @Test
  @Order(8)
  void rowsFollowTheDateAndOnlyThoseThatCrossedAreRead() {
    long passes = sluice.table("event").passes();
    String today = db.value("SELECT CURDATE()");
    try {
      for (String zone : List.of("-12:00", "+13:00")) {
        if (!db.value("SELECT DATE(CONVERT_TZ(NOW(), @@time_zone, '" + zone + "'))")
            .equals(today)) {
          db.sql("SET GLOBAL time_zone = '" + zone + "'");
        }
      }
      assertThat(db.value("SELECT CURDATE()")).isNotEqualTo(today);
      db.awaitEqual(
          "SELECT * FROM raw.event WHERE at >= CURDATE() - INTERVAL 90 DAY",
          "SELECT * FROM clean.event");
      db.awaitEqual(
          "SELECT id, DATEDIFF(CURDATE(), day), day FROM raw.born",
          "SELECT id, days, parsed FROM clean.born");
      assertThat(sluice.awaitCalm().table("event").passes()).isEqualTo(passes);
      sluice.expect(0, "verify");
    } finally {
      db.sql("SET GLOBAL time_zone = '+08:00'");
    }
  }

  @Test
  @Order(9)
  void destroyLeavesTheTargetsUnlessToldOtherwise() {
    assertThat(sluice.expect(2, "destroy", "--yes")).contains("is running");
    sluice.stop();
    assertThat(sluice.expect(2, "destroy")).contains("These stay: ", "clean.person", "--yes");
    assertThat(db.rows("SELECT * FROM sluice.targets")).isNotEmpty();
    db.sql("ALTER TABLE clean.ticket COMMENT 'mine now'");

    sluice.expect(0, "destroy", "--yes", "--drop-targets");

    assertThat(sluice.dataDir()).isEmptyDirectory();
    assertThat(db.rows("SHOW TABLES FROM clean")).containsExactly("ticket");
    for (String table : db.rows("SHOW TABLES FROM sluice")) {
      assertThat(db.rows("SELECT * FROM sluice." + table))
          .as(table)
          .hasSize(table.equals("format") ? 1 : 0);
    }
  }

  @Test
  @Order(10)
  void initProposesWhatToHideOfAWholeDatabase() {
    db.sql("CREATE TABLE raw.session (token CHAR(9) PRIMARY KEY)");
    Sluice fresh = new Sluice(db, "");
    Scratch.delete(fresh.file());
    Stream.of("INIT", "SOURCE", "TARGET")
        .forEach(role -> fresh.environment().put("SLUICE_" + role + "_PASSWORD", Server.PASSWORD));
    fresh.environment().put("SLUICE_MASK_KEY", KEY);

    assertThat(
            fresh.expect(
                0,
                "init",
                "--server",
                db.database().url(),
                "--user",
                "reader",
                "--database",
                "raw",
                "--to-database",
                "clean_all",
                "--reader",
                "reader",
                "--writer",
                "writer"))
        .contains("export SLUICE_MASK_KEY=");

    assertThat(fresh.file())
        .content()
        .contains(
            "except: [session]",
            "omit: [password_hash]",
            "mask: {email: email, from_email: email, phone: digits, to_email: email}");
    assertThat(fresh.expect(0, "check")).startsWith("No problems").hasLineCount(2);
  }

  private static void awaitKeyless(String table) {
    db.awaitEqual(
        "SELECT * FROM raw." + table + " WHERE is_deleted = 0",
        "SELECT person, tag, is_deleted FROM clean." + table);
  }

  private static List<String> columnsOf(String table) {
    return db.rows(
        "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'clean' AND TABLE_NAME = '"
            + table
            + "'");
  }

  private static String hash(String key, String text) {
    return Hashing.hmacSha256(key.getBytes(UTF_8)).hashString(text, UTF_8).toString();
  }
}
