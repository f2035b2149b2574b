package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** verify, repair, preview, explain, rule changes and the audit. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProofIT {
  private static final int ROWS = 40_000;
  private static final int HOT_KEYS = 200;
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    db.createUsers("t_user", ROWS);
    sluice = new Sluice(db, Sluice.users("t_user")).start();
    db.awaitUsers("t_user");
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  /** One key flips between two values, which looks the same each time that it is read twice. */
  private static Churn writes() {
    return new Churn(
        db,
        1,
        HOT_KEYS,
        Churn.userStatements("t_user") + "UPDATE raw.t_user SET age = 51 - age WHERE id = 1025");
  }

  @Test
  @Order(1)
  void rowsInFlightAreNoDifference() {
    Api api = Api.of(sluice.running());
    try (Churn churn = writes()) {
      for (int run = 0; run < 2; run++) {
        churn.awaitMore(10);
        assertThat(sluice.expect(0, "verify"))
            .contains("clean.t_user: right", "0 missing, 0 extra, 0 different");
      }
      // The API runs the same comparison, without a new process each time.
      for (int run = 0; run < 18; run++) {
        churn.awaitMore(10);
        assertThat(api.post(200, "/api/tables/t_user/verify?wait", ""))
            .contains("\"right\":true", "\"missing\":0", "\"extra\":0", "\"different\":0");
      }
    }
    assertThat(sluice.expect(0, "status")).contains("last proved right 2");
  }

  @Test
  @Order(2)
  void eachOfAHundredPlantedFaultsIsFoundAndMended() {
    Random dice = new Random(4);
    List<String> planted = new ArrayList<>();
    for (int id :
        dice.ints(2_000, ROWS).filter(id -> id % 40 >= 10).distinct().limit(100).toArray()) {
      int kind = dice.nextInt(5);
      int ghost = kind == 3 ? -id : ROWS + id;
      db.sql(
          List.of(
                  "DELETE FROM clean.t_user WHERE id = " + id,
                  "UPDATE clean.t_user SET name = UPPER(name) WHERE id = " + id,
                  "UPDATE clean.t_user SET age = NULL WHERE id = " + id)
              .stream()
              .skip(kind)
              .findFirst()
              .orElse("INSERT INTO clean.t_user VALUES (" + ghost + ", 'ghost', 30)"));
      planted.add(
          kind == 0
              ? "missing id=" + id
              : kind < 3
                  ? "different id=" + id + (kind == 1 ? " (name)" : " (age)")
                  : "extra id=" + ghost);
    }
    try (Churn churn = writes()) {
      churn.awaitMore(10);
      assertThat(
              sluice
                  .expect(1, "verify")
                  .lines()
                  .map(String::strip)
                  .filter(line -> line.contains(" id=")))
          .containsExactlyInAnyOrderElementsOf(planted);
      assertThat(sluice.expect(1, "status"))
          .contains("NOT healthy", "verify found 100 wrong row(s)")
          .doesNotContain("proved right");
      assertThat(Api.of(sluice.running()).get(200, "/metrics"))
          .containsPattern("sluice_wrong_rows.* 100")
          .doesNotContain("proved_timestamp_seconds{");
      assertThat(sluice.expect(0, "verify", "--repair")).contains("100 repaired");
      assertThat(sluice.expect(0, "status")).contains("last proved right");
    }
    db.awaitUsers("t_user");
  }

  @Test
  @Order(3)
  void explainNamesTheRuleAndTheValuesThatItSaw() {
    assertThat(sluice.expect(0, "explain", "clean.t_user", "4001"))
        .contains(
            "keep old_enough: age >= 10 -> FALSE  (saw age=1)",
            "actual:   no row",
            "the rule old_enough drops it");
    assertThat(sluice.expect(0, "explain", "t_user", "id=4011"))
        .contains("expected: id=4011, name='p4011', age=11", "is right");
    assertThat(sluice.expect(0, "explain", "raw.t_user", "-5")).contains("no such row");
    assertThat(sluice.expect(2, "explain", "t_user", "1 OR 1"))
        .contains("is no value of the key column id");
  }

  @Test
  @Order(4)
  void explainAdvisesARepairOnlyWhereOneCanHelp() {
    db.sql("DELETE FROM clean.t_user WHERE id = 4012");
    assertThat(sluice.expect(0, "explain", "t_user", "4012")).contains("verify --repair mends it");

    db.sql("UPDATE sluice.targets SET paused = TRUE");
    sluice.awaitState("t_user", TableReport.State.PAUSED);
    assertThat(sluice.expect(0, "explain", "t_user", "4012"))
        .contains("missing from the target. The table is paused")
        .doesNotContain("--repair");

    db.sql("UPDATE sluice.targets SET paused = FALSE");
    sluice.awaitCalm().expect(0, "verify", "--repair");
    db.awaitUsers("t_user");
  }

  @Test
  @Order(5)
  void withNoBridgeVerifyStillComparesAndRepairChangesNothing() {
    sluice.stop();
    sluice.expect(0, "verify");
    db.sql("DELETE FROM clean.t_user WHERE id = 4011");

    assertThat(sluice.expect(1, "verify", "--repair"))
        .contains("missing id=4011", "No bridge is running", "Nothing was changed");
    assertThat(db.rows("SELECT * FROM clean.t_user WHERE id = 4011")).isEmpty();
  }

  @Test
  @Order(6)
  void aRuleChangeIsPreviewedThenReachesOldRowsThroughACrash() {
    db.createUsers("added", 50);
    sluice.tables(
        "- {from: raw.t_user, to: clean.t_user, keep: {adult_or_baby: age >= 18 OR age = 0}, set: {age: age * 12, loud: UPPER(name)}, omit: [name]}\n"
            + Sluice.users("added"));
    List<String> before = db.rows("CHECKSUM TABLE clean.t_user, sluice.targets");

    JSONObject preview =
        JSON.parseObject(sluice.expect(0, "preview", "--json"))
            .getJSONArray("tables")
            .getJSONObject(0);

    assertThat(preview.getString("gain"))
        .isEqualTo(db.value("SELECT COUNT(*) FROM raw.t_user WHERE age = 0"));
    assertThat(preview.getString("lose"))
        .isEqualTo(db.value("SELECT COUNT(*) FROM clean.t_user WHERE age < 18"));
    assertThat(preview.getString("change"))
        .isEqualTo(db.value("SELECT COUNT(*) FROM clean.t_user WHERE age >= 18"));
    assertThat(preview.getJSONObject("dropped").getString("adult_or_baby"))
        .isEqualTo(db.value("SELECT COUNT(*) FROM raw.t_user WHERE age BETWEEN 1 AND 17"));
    assertThat(sluice.expect(0, "preview"))
        .contains("becomes: ", "name=(omitted)", "ADD COLUMN `loud`");
    assertThat(db.rows("CHECKSUM TABLE clean.t_user, sluice.targets")).isEqualTo(before);
    assertThat(db.rows("SHOW TABLES FROM clean")).containsExactly("t_user");

    sluice.start();
    Wait.until("the change has begun")
        .untilAsserted(
            () ->
                assertThat(db.rows("SELECT 1 FROM clean.t_user WHERE loud IS NOT NULL LIMIT 1"))
                    .isNotEmpty());
    sluice.kill();
    sluice.set("audit", "{first-after: 1s, every: 1s, rows-per-second: 100000}").start();

    db.awaitEqual(
        "SELECT id, NULL, age * 12, UPPER(name) FROM raw.t_user WHERE age >= 18 OR age = 0",
        "SELECT id, name, age, loud FROM clean.t_user");
    db.awaitUsers("added");
  }

  @Test
  @Order(7)
  void theAuditRepairsWhatWasTamperedWithAndNothingElse() {
    // A reconcile that was still under way would mend the rows first.
    sluice.awaitCalm();
    try (Churn churn = writes()) {
      churn.awaitMore(2_000);
      db.sql(
          "DELETE FROM clean.t_user WHERE id = 4020; UPDATE clean.t_user SET loud = 'x' WHERE id = 4021");
      db.awaitRows(
          List.of("clean.added|0", "clean.t_user|2"),
          "SELECT target, audit_repairs FROM sluice.targets WHERE proved_at IS NOT NULL");
    }
    db.awaitEqual(
        "SELECT id, UPPER(name) FROM raw.t_user WHERE age >= 18 OR age = 0",
        "SELECT id, loud FROM clean.t_user");
    assertThat(sluice.expect(0, "status")).contains("the audit has repaired 2 row(s)");
  }
}
