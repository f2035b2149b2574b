package dev.sluice.scenarios.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class WebIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String SCHEMA =
      """
      CREATE TABLE raw.people (
        region VARCHAR(9), id INT, name VARCHAR(40), size BIGINT, secret VARCHAR(20), PRIMARY KEY (region, id));
      INSERT INTO raw.people VALUES ('a/b', 1, '%s', 1, 'classified-1'), ('eu', 2, 'Bo', 0, 'classified-2'),
        ('eu', 3, 'Huge', 9223372036854775807, 'classified-3'), ('北', 4, 'Mei', 2, 'classified-4');
      CREATE TABLE raw.posts (
        id INT AUTO_INCREMENT PRIMARY KEY, title VARCHAR(30) NOT NULL, pin VARCHAR(20) UNIQUE,
        big BIGINT UNSIGNED, price DECIMAL(6, 2), ratio FLOAT, seen TIMESTAMP NULL, day DATE,
        photo VARBINARY(9), legacy VARCHAR(9) CHARACTER SET latin1, mood ENUM('up', 'down') DEFAULT 'up');
      CREATE USER IF NOT EXISTS poster@'127.0.0.1' IDENTIFIED BY '%s';
      GRANT INSERT ON raw.posts TO poster@'127.0.0.1';
      CREATE TABLE raw.visits (page VARCHAR(20));
      GRANT INSERT ON raw.visits TO poster@'127.0.0.1';
      CREATE TABLE raw.orders_0 (id INT PRIMARY KEY, total INT, card VARCHAR(20));
      CREATE TABLE raw.orders_1 LIKE raw.orders_0;
      INSERT INTO raw.orders_0 VALUES (1, 10, 'classified-5');
      INSERT INTO raw.orders_1 VALUES (2, 20, 'classified-6');
      """
          .formatted(MARKUP, Server.PASSWORD);
  private static final String TABLES =
      """
      - {from: raw.t_user, to: clean.t_user, keep: {old_enough: age >= 10}, api: user}
      - from: raw.people

        to: clean.people
        keep: {sized: size > 0}
        set: {size: size * 2, tail: "RIGHT(secret, 1)"}
        omit: [secret]  # never
      - from: raw.posts
        to: clean.posts
        omit: [pin]
        api: posts
        insert-as: {user: poster, password: "${DB_PASSWORD}"}
      - {from: raw.orders_*, to: clean.unique, unique-across-shards: true, omit: card}
      - {from: raw.orders_*, to: clean.marked, set: {shard: _table}, key: [shard, id], omit: card}
      - {from: raw.visits, to: log, api: visits, insert-as: {user: poster, password: "${DB_PASSWORD}"}}
      - {name: logged, from: raw.orders_0, to: log, omit: card}
      - {name: later, deployed: false, from: raw.t_user, to: clean.later}
      """;

  private static Server db;
  private static Sluice sluice;
  private static Api api;

  @BeforeAll
  static void start() {
    db = Server.shared();
    db.createUsers("t_user", 400);
    db.sql(SCHEMA);
    sluice = new Sluice(db, TABLES).set("http", "{edit-rules: on}");
    sluice.environment().merge("SLUICE_JAVA_OPTS", " -Xmx512m", String::concat);
    sluice.start().awaitCalm();
    api = Api.of(sluice.running());
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  void rowsNeedTheTokenOfTheLinkAndProbesDoNot() {
    assertThat(Scratch.read(sluice.dataDir().resolve("http-token"))).isEqualTo(api.token() + "\n");
    assertThat(sluice.running().output()).containsOnlyOnce(api.token());
    api.withoutToken().get(401, "/api/user");
    api.withoutToken().post(401, "/api/posts", "{\"title\":\"no token\"}");
    api.withoutToken().get(200, "/health");
    assertThat(db.rows("SELECT id FROM raw.posts WHERE title = 'no token'")).isEmpty();
  }

  @Test
  void pagesGiveEachRowOfTheCleanTableOnce() {
    assertThat(walk("/api/user", 100, "id", "name", "age"))
        .containsExactlyInAnyOrderElementsOf(db.rows("SELECT * FROM raw.t_user WHERE age >= 10"));
    assertThat(walk("/api/tables/clean.people/rows", 1, "region", "id"))
        .containsExactly("a/b|1", "北|4");
    api.get(400, "/api/user?after=nonsense");
  }

  @Test
  void findsARowByItsKey() {
    assertThat(api.get(200, "/api/user/12")).isEqualTo("{\"id\":12,\"name\":\"p12\",\"age\":12}\n");
    assertThat(api.object("/api/tables/people/rows/a%2Fb,1").getString("name")).isEqualTo(MARKUP);
    assertThat(api.array("/api/tables/people/rows?key=%E5%8C%97&key=4")).hasSize(1);
    api.get(404, "/api/user/3");
    assertThat(api.get(400, "/api/user/1%20OR%201")).contains("key column id");
  }

  @Test
  void aPostedRowComesBackAsItWasSent() {
    String row =
        """
        {"id":900,"title":"'); -- 😀 \\\\","big":18446744073709551615,"price":"12.50","ratio":0.1,\
        "seen":"2026-01-01 00:00:00","day":"2026-02-28","photo":"AP8=","legacy":"é","mood":"down"}
        """;

    assertThat(api.post(201, "/api/posts", row)).contains("\"inserted\":1");

    assertThat(
            db.value("SELECT CONCAT(seen), HEX(photo), HEX(legacy) FROM raw.posts WHERE id = 900"))
        .isEqualTo("2026-01-01 08:00:00|00FF|E9");
    Wait.until("it is cleaned")
        .untilAsserted(() -> assertThat(api.get(200, "/api/posts/900")).isEqualTo(row));
  }

  @Test
  void aPostSaysThatItsRowsAreCleanedOnlyOnceTheyAre() {
    String rows = "{\"title\":\"%s\"} {\"id\":0,\"title\":\"%1$s\"}";
    api.post(200, "/api/tables/posts/pause", "");
    sluice.awaitState("posts", TableReport.State.PAUSED);
    assertThat(api.post(201, "/api/posts", rows.formatted("held"))).contains("\"cleaned\":false");
    api.post(200, "/api/tables/posts/resume", "");
    sluice.awaitState("posts", TableReport.State.LIVE);

    // On a busy machine one post's patience may run out.
    AtomicInteger tries = new AtomicInteger();
    Wait.until("a post is cleaned in time")
        .until(
            () ->
                api.post(201, "/api/posts", rows.formatted("try " + tries.incrementAndGet()))
                    .contains("\"cleaned\":true"));

    assertThat(db.rows("SELECT id FROM clean.posts WHERE title = 'try " + tries + "'")).hasSize(2);
  }

  @Test
  void aPostIsAllOrNone() {
    String good = "{\"title\":\"all or none\",\"pin\":\"classified\"}\n";

    assertThat(api.post(409, "/api/posts", good + good))
        .contains("Row 2: pin")
        .doesNotContain("classified");
    assertThat(api.post(400, "/api/posts", good + "{}")).contains("Row 2: title is missing");
    assertThat(api.post(400, "/api/posts", good + "{\"title\":\"" + "x".repeat(31) + "\"}"))
        .contains("Row 2: title is too long");
    assertThat(api.post(400, "/api/posts", good + "{\"title\":\"\",\"day\":\"2026-02-30\"}"))
        .contains("Row 2: day");
    assertThat(api.post(400, "/api/posts", good + "{\"title\":\"\",\"mood\":\"odd\"}"))
        .contains("Row 2: mood");
    assertThat(api.post(400, "/api/posts", good + "{")).contains("malformed JSON at line 2");
    assertThat(api.post(405, "/api/user", "{\"id\":999}")).contains("insert-as");

    assertThat(db.rows("SELECT id FROM raw.posts WHERE title = 'all or none'")).isEmpty();
  }

  @Test
  void checkFindsAnAccountThatMayNotInsert() {
    Sluice other =
        new Sluice(
            db,
            "- {from: raw.t_user, to: clean.other, api: a, insert-as: {user: poster, password: \"${DB_PASSWORD}\"}}");

    assertThat(other.expect(2, "check")).contains("cannot insert into raw.t_user", "1 problem(s)");
  }

  @Test
  void answersAsTheCommandsDo() {
    assertThat(api.get(200, "/api/tables/clean.people/explain?key=eu,3"))
        .isEqualTo(sluice.expect(0, "explain", "clean.people", "eu,3", "--json"))
        .contains("because it is refused");
    assertThat(api.get(200, "/api/tables/clean.people/rejects"))
        .isEqualTo("[" + sluice.expect(0, "rejects", "--json").strip() + "]\n");
  }

  @Test
  void theMetricsAreTheDatabasesCountsAndHoldEveryNameThatAnAlertUses() {
    api.post(200, "/api/tables/clean.people/verify?wait", "");

    String metrics = api.withoutToken().get(200, "/metrics");

    assertThat(metrics)
        .contains(
            "sluice_healthy{pipeline=\"test\"} 1.0",
            "sluice_rejects{pipeline=\"test\",table=\"clean.people\"} 1.0",
            "sluice_table_state{pipeline=\"test\",state=\"live\",table=\"clean.people\"} 1.0",
            "sluice_changes_dropped_total{pipeline=\"test\",rule=\"sized\",table=\"clean.people\"} "
                + db.value(
                    "SELECT SUM(total) FROM sluice.counts WHERE counter = 'dropped by sized'")
                + ".0")
        .contains(
            Pattern.compile("sluice_\\w+")
                .matcher(Scratch.read(Scratch.HOME.resolve("examples/alerts.yml")))
                .results()
                .map(name -> name.group() + "{")
                .toList());
  }

  @Test
  void noDraftOfTheRulesFillsTheHeap() {
    for (String rule :
        List.of(
            "REPEAT(name, 30000000)",
            "REPEAT(name, 3000000)",
            "REPEAT('字', 3000000)",
            "GREATEST(" + "REPEAT(name, 3000000), ".repeat(99) + "name)")) {
      List<Map<String, String>> set =
          IntStream.range(0, 10)
              .mapToObj(i -> Map.of("name", "c" + i, "expression", rule))
              .toList();

      assertThat(api.post(200, "/api/tables/t_user/preview", JSON.toJSONString(Map.of("set", set))))
          .contains("more text than one row may");
    }
    assertThat(sluice.running().output()).doesNotContain("starts again");
  }

  @Test
  void noDraftOfTheRulesLearnsAnOmittedColumn() {
    String path = "/api/tables/clean.people/preview";
    for (String draft :
        List.of(
            "{\"set\":[{\"name\":\"tail\",\"expression\":\"`SECRET`\"}]}",
            "{\"set\":[{\"name\":\"secret\",\"expression\":\"secret\"}]}",
            "{\"keep\":[{\"name\":\"probe\",\"expression\":\"secret LIKE 'c%'\"}]}")) {
      JSONObject refused = JSON.parseObject(api.post(200, path, draft));
      assertThat(refused.get("trial")).as(draft).isNull();
      assertThat(refused.getString("problems")).contains("omit");
    }
    assertThat(api.post(200, path, "{}")).contains("'Mei'").doesNotContain("classified");
    assertThat(
            api.post(
                200, path, "{\"set\":[{\"name\":\"tail\",\"expression\":\"RIGHT(secret, 1)\"}]}"))
        .contains("\"tail\":\"(not shown)\"")
        .doesNotContain("classified", "'2'");
    assertThat(api.get(200, "/api/tables/people/explain?key=eu,2"))
        .contains("(omitted)")
        .doesNotContain("classified", "'2'");
    assertThat(api.get(200, "/api/tables/people/rows")).doesNotContain("secret", "classified");
  }

  @ParameterizedTest
  @ValueSource(strings = {"clean.unique", "clean.marked", "log"})
  void aShardOrASinkAnswersEachRouteWithoutItsMirrorOrAnOmittedValue(String destination) {
    String name = destination + " from raw.orders_0";
    String path = "/api/tables/" + name.replace(" ", "%20");
    String rules =
        api.array("/api/tables").toList(JSONObject.class).stream()
            .filter(entry -> entry.getString("target").equals(name))
            .findFirst()
            .orElseThrow()
            .getString("rules");
    String widened = rules.replace("\"set\":[]", "\"set\":[{\"name\":\"n\",\"expression\":\"1\"}]");

    String rows = api.get(200, path + "/rows");
    String explained = api.get(200, path + "/explain?key=1");
    String verified = api.post(200, path + "/verify?wait", "");
    String tried = api.post(200, path + "/preview", widened);
    String resumed = api.post(200, path + "/resume", "");

    assertThat(rows).contains("\"total\":10").doesNotContain("\"total\":20", "_shard");
    assertThat(explained).contains("The target's row is right.");
    assertThat(verified).contains("\"right\":true");
    assertThat(tried).contains("\"problems\":[]", "\"kept\":1");
    assertThat(rules + JSON.parseObject(tried).getString("yaml"))
        .contains("card")
        .doesNotContain("_shard");
    assertThat(resumed).contains(name);
    assertThat(rows + explained + verified + tried + resumed)
        .doesNotContain("mirror_", "classified");
  }

  @Test
  void aKeyMayStartWithItsShard() {
    String path = "/api/tables/clean.marked%20from%20raw.orders_1";

    assertThat(api.get(200, path + "/rows/orders_1,2")).contains("\"total\":20");
    assertThat(api.get(404, path + "/rows/orders_0,2")).contains(path + "/explain");
    assertThat(api.get(200, path + "/explain?key=orders_1,2"))
        .contains("The target's row is right.");
    assertThat(api.get(400, path + "/explain?key=orders_0,2")).contains("another shard");
  }

  @Test
  void aTableWithoutAKeyTakesPostsAndSaysThatItKeepsNoRows() {
    assertThat(api.post(201, "/api/visits", "{\"page\":\"home\"}")).contains("\"cleaned\":false");
    sluice.running().awaitOutput("raw.visits INSERT page='home'");
    assertThat(api.get(404, "/api/visits")).contains("has no key", "Read them from log.");
  }

  @Test
  void tailHidesAColumnThatTheFileOmitsInRecordsFromBefore() {
    Sluice edited =
        new Sluice(db, TABLES.replace("omit: [secret]", "omit: [secret, NAME]"))
            .set("data-dir", '"' + sluice.dataDir().toString() + '"');

    assertThat(edited.expect(0, "tail", "--from-beginning", "--no-follow"))
        .contains("region='北', id=4, size=2, secret=(omitted)", "name='p12'")
        .doesNotContain("Mei", "classified");
  }

  @Nested
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class InABrowser {
    private static final String USERS = "section[aria-label='clean.t_user']";
    private static final String PEOPLE = "section[aria-label='clean.people']";
    private Browser browser;

    @BeforeAll
    void signInByKeyboard() {
      browser = new Browser();
      browser.driver().get(api.withoutToken().link());
      browser.find(".sign-in input").sendKeys("wrong", Keys.ENTER);
      browser.awaitText(".sign-in", "The token is wrong.");
      browser.driver().switchTo().activeElement().sendKeys(api.token(), Keys.ENTER);
      browser.awaitText("h1", "Live and up to date");
      assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("401"));
    }

    @BeforeEach
    void openTheLink() {
      browser.driver().executeScript("sessionStorage.clear()");
      browser.driver().get("about:blank");
      browser.complaints();
      browser.driver().get(api.link());
      browser.awaitText("h1", "Live and up to date");
      assertThat(browser.driver().getCurrentUrl()).doesNotContain(api.token());
    }

    @AfterEach
    void nothingFailedOrWasBlocked() {
      assertThat(browser.complaints()).isEmpty();
    }

    @AfterAll
    void quit() {
      if (browser != null) {
        browser.close();
      }
    }

    @Test
    void showsValuesAsTextAndExplainsAReject() {
      browser.awaitText(
          PEOPLE,
          "raw.people",
          "sized size > 0",
          db.value("SELECT SUM(total) FROM sluice.counts WHERE counter = 'dropped by sized'")
              + " dropped");
      browser.button(PEOPLE, "Rows").sendKeys(Keys.ENTER);
      browser.awaitText(PEOPLE + " .panel", MARKUP);
      assertThat(browser.driver().findElements(By.cssSelector("main img"))).isEmpty();

      browser.driver().switchTo().activeElement().sendKeys(Keys.TAB);
      browser.driver().switchTo().activeElement().sendKeys(Keys.ENTER);
      browser.button(PEOPLE + " .panel", "Explain").sendKeys(Keys.ENTER);

      browser.awaitText(PEOPLE + " .panel", "because it is refused", "'Huge'", "(omitted)");
    }

    @Test
    void titlesAStreamAndKeepsADraftWhileAnUndeployedOneChanges() {
      String later = "section[aria-label='clean.later']";
      browser.awaitText(
          "section[aria-label='log from raw.orders_0'] h2", "logged: log from raw.orders_0");
      browser.awaitText(
          later, "later: clean.later", "undeployed", "sluice stream deploy FILE later");
      browser.button(USERS, "Edit rules").click();
      browser.find(USERS + " [aria-label='keep expression']").sendKeys("7");
      browser.awaitText(USERS + " .yaml", "age >= 107");

      sluice.tables(TABLES.replace("name: later", "name: renamed"));

      browser.awaitText(later, "renamed: clean.later");
      assertThat(browser.find(USERS).getText()).contains("age >= 107");
    }

    @Test
    void verifiesAndRepairs() {
      db.sql("DELETE FROM clean.t_user WHERE id = 20");

      browser.button(USERS, "Verify").click();
      browser.awaitText(USERS, "Wrong.", "1 missing", "id=20");
      browser.awaitText("h1", "clean.t_user is wrong");
      browser.driver().navigate().refresh();
      browser.awaitText("h1", "clean.t_user is wrong");
      browser.awaitText(USERS, "1 row found wrong");
      browser.button(USERS, "Repair").click();

      browser.awaitText(USERS, "Right after repair.", "proved right just now");
      browser.awaitText("h1", "Live and up to date");
      db.awaitUsers("t_user");
    }

    @Test
    void namesAColumnThatIsHeldBackAndTriesNoRuleOnIt() {
      db.sql("ALTER TABLE raw.posts ADD pin_copy VARCHAR(20) AS (pin) VIRTUAL");

      browser.awaitText("section[aria-label='clean.posts']", "pin_copy", "admit: [pin_copy]");
      assertThat(
              api.post(
                  200,
                  "/api/tables/posts/preview",
                  "{\"set\":[{\"name\":\"x\",\"expression\":\"pin_copy\"}]}"))
          .contains("omits, masks or holds back");
    }

    @Test
    void saysSoWhenSluiceHangs() {
      sluice.running().signal("STOP");
      try {
        browser.awaitText("h1", "Sluice does not answer");
        Wait.until("status notices")
            .until(() -> sluice.cli("status").output().contains("has stopped reporting"));
      } finally {
        sluice.running().signal("CONT");
      }
      browser.awaitText("h1", "Live and up to date");
    }

    @Test
    void pausesAndResumes() {
      browser.button(USERS, "Pause").click();
      browser.awaitText("h1", "clean.t_user is paused");
      long dropped = droppedUsers();
      db.sql("UPDATE raw.t_user SET name = 'later' WHERE id IN (3, 30)");
      browser.button(USERS, "Verify").click();
      browser.awaitText(USERS + " .outcome", "paused", "1 different");
      browser.awaitText(USERS + " .lag", "s behind");
      browser.awaitText("h1", "clean.t_user is wrong");

      browser.button(USERS, "Resume").click();

      db.awaitUsers("t_user");
      browser.awaitText("h1", "Live and up to date");
      assertThat(browser.find(USERS).getText()).doesNotContain("1 different");
      // The reconcile that follows a verdict can mend the kept row before the deferred ones are
      // read.
      db.awaitRows(List.of(), "SELECT id FROM sluice.deferred WHERE target = 'clean.t_user'");
      assertThat(droppedUsers()).isGreaterThan(dropped);
      browser.awaitText(USERS + " .dropped", droppedUsers() + " dropped");
    }

    @Test
    void aDoubleClickVerifies() {
      browser.doubleClick(browser.button(USERS, "Verify"));

      browser.awaitText(USERS + " .outcome", "Right.");
    }

    @Test
    void pagesJumpAndFollowTheCounts() {
      String panel = USERS + " .panel";
      browser.button(USERS, "Rows").click();
      browser.awaitText(panel, "p34");
      browser.find(panel + " [name=from]").sendKeys("399", Keys.ENTER);
      browser.awaitText(panel + " tbody tr", "p399");

      db.sql(
          "INSERT INTO raw.t_user SELECT 1000 + n, CONCAT('new', n), 50 FROM "
              + Server.numbers(25));
      browser.awaitText(panel, "new24");
      browser.button(panel, "Next").click();
      browser.awaitText(panel + " tbody tr", "new25");
      db.sql("DELETE FROM raw.t_user WHERE id > 1000");

      browser.awaitText(panel + " tbody tr", "p399");
    }

    @Test
    void aDraftOutlastsAReloadAndIsCopiedInTheFilesStyle() {
      browser.button(PEOPLE, "Edit rules").click();
      WebElement rule = browser.find(PEOPLE + " [aria-label='set expression']");
      browser.button(PEOPLE, "Copy");
      assertThat(browser.find(PEOPLE + " .yaml").getDomProperty("textContent"))
          .startsWith("  keep:\n    sized: size > 0\n");
      browser.awaitText(PEOPLE + " .trial", "(not shown)");

      assertThat(
              browser
                  .driver()
                  .executeScript(
                      "arguments[0].value = 'unknown'; arguments[0].dispatchEvent(new Event('input')); return arguments[1].disabled",
                      rule,
                      browser.button(PEOPLE, "Copy")))
          .as("Copy waits for the new draft's YAML")
          .isEqualTo(true);
      browser.driver().navigate().refresh();

      browser.awaitText(PEOPLE + " [name=set] .problem", "If you meant text, write 'unknown'.");
    }

    @Test
    void appliesADraftAndKeepsTheFilesComments() {
      String before = Scratch.read(sluice.file());
      browser.button(PEOPLE, "Edit rules").click();
      for (String edit : List.of("size > 1", "size > 0")) {
        WebElement rule = browser.find(PEOPLE + " [aria-label='keep expression']");
        rule.clear();
        rule.sendKeys(edit);
        browser.button(PEOPLE, "Apply…").click();
        browser.awaitText(
            PEOPLE + " .applying", edit.endsWith("1") ? "gain 0, lose 1" : "gain 1, lose 0");
        browser.button(PEOPLE, "Write the file and apply").click();

        browser.awaitText(PEOPLE + " .rules", edit);
        db.awaitEqual(
            "SELECT id FROM raw.people WHERE size < 9 AND " + edit, "SELECT id FROM clean.people");
        assertThat(Scratch.read(sluice.file())).isEqualTo(before.replace("size > 0", edit));
        sluice.awaitCalm();
      }
    }

    private long droppedUsers() {
      return Long.parseLong(
          db.value(
              "SELECT SUM(total) FROM sluice.counts WHERE target = 'clean.t_user' AND counter = 'dropped by old_enough'"));
    }

    @Test
    void triesRulesAsTheyAreTypedAndFitsAPhoneInTheDark() throws IOException {
      browser.button(USERS, "Edit rules").click();
      WebElement rule = browser.find(USERS + " [aria-label='keep expression']");
      rule.clear();
      rule.sendKeys("agee >= 30");
      browser.awaitText(USERS + " [name=keep] .problem", "agee", "Did you mean age?");
      rule.clear();
      rule.sendKeys("age >= 30");

      browser.awaitText(
          USERS + " .totals",
          db.value("SELECT COUNT(*) FROM raw.t_user WHERE age >= 30") + " kept");
      browser.awaitText(USERS + " .yaml", "keep: {old_enough: age >= 30}");
      assertThat(rule.getDomAttribute("aria-invalid")).isEqualTo("false");

      browser.prefer("light");
      browser.screenshot("light");
      String light = browser.find("body").getCssValue("background-color");
      browser.prefer("dark");
      browser.resize(360);
      browser.screenshot("dark-phone");
      assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(light);
      assertThat(
              (Long) browser.driver().executeScript("return document.documentElement.scrollWidth"))
          .isLessThanOrEqualTo(360);
      browser.resize(1280);
    }
  }

  /** Follows the Link headers, and gives these columns of each row, with a bar between them. */
  private static List<String> walk(String path, int limit, String... columns) {
    List<String> rows = new ArrayList<>();
    Optional<String> query = Optional.of("?limit=" + limit);
    while (query.isPresent()) {
      HttpResponse<String> page = api.send("GET", path + query.get(), "");
      List<JSONObject> found = JSON.parseArray(page.body(), JSONObject.class);
      assertThat(found).hasSizeBetween(1, limit);
      found.forEach(row -> rows.add(Stream.of(columns).map(row::getString).collect(joining("|"))));
      query = page.headers().firstValue("Link").map(link -> link.substring(1, link.indexOf('>')));
    }
    return rows;
  }
}
