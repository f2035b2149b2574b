package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.sandbox.Ports;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Canal;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Relay;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Each part goes away and comes back. An outage lasts until Sluice has reported it; with {@code
 * -Dsluice.outageSeconds=N} it lasts that much longer, as it does in bin/soak.
 */
class OutagesIT {
  private static final int LONGER_SECONDS = Integer.getInteger("sluice.outageSeconds", 0);

  private Server db;

  @BeforeEach
  void createTable() {
    db = Server.shared();
    db.createUsers("t_user", 500);
  }

  private static void last(Churn churn) {
    Instant end = Instant.now().plusSeconds(LONGER_SECONDS);
    do {
      churn.awaitMore(300);
    } while (Instant.now().isBefore(end));
  }

  @Test
  void theSourceAndTheTargetAreLostInTurnAndThenTheSourceFailsOver() throws IOException {
    try (Relay source = new Relay(db);
        Relay target = new Relay(db);
        Sluice sluice =
            new Sluice(db, Sluice.users("t_user"))
                .account("source", source.url(), "reader")
                .account("target", target.url(), "writer")
                .start()
                .awaitCalm()) {
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        source.cut();
        sluice.awaitTrouble("Cannot connect to the source");
        sluice.expect(1, "status");
        last(churn);
        source.turnTo(db);
        target.cut();
        assertThat(sluice.expect(1, "status")).contains("Cannot connect to the target");
        last(churn);
        target.turnTo(db);
        db.database().start();
        churn.awaitMore(100);
      }
      db.awaitUsers("t_user");

      try (Server other = Server.start("--server-id=2")) {
        other.createUsers("t_user", 300);
        source.turnTo(other);
        db.awaitRows(
            other.rows("SELECT * FROM raw.t_user WHERE age >= 10"), "SELECT * FROM clean.t_user");
        other.sql("UPDATE raw.t_user SET age = age + 5");
        db.awaitRows(
            other.rows("SELECT * FROM raw.t_user WHERE age >= 10"), "SELECT * FROM clean.t_user");
      }
      assertThat(sluice.running().output()).doesNotContain("starts again");
    }
  }

  @Test
  void kafkaIsLostAndThenItsRecordsExpireAndTwoCopiesRun() throws Exception {
    try (Kafka kafka = new Kafka();
        Sluice sluice =
            new Sluice(db, Sluice.users("t_user"))
                .set("kafka", kafka.setting())
                .start()
                .awaitCalm();
        Sluice second = new Sluice(db, Sluice.users("t_user")).set("kafka", kafka.setting())) {
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        kafka.kill();
        sluice.awaitTrouble("Kafka");
        last(churn);
        kafka.start();
      }
      db.awaitUsers("t_user");
      assertThat(sluice.awaitCalm().table("t_user").passes()).isZero();
      assertThat(sluice.running().output()).doesNotContain("starts again");

      sluice.stop();
      sluice.start("bridge");
      db.sql("UPDATE raw.t_user SET age = age + 5");
      Wait.until("records wait").until(() -> sluice.report().recordsBehind() > 0);
      kafka.expireLanes(2);
      sluice.running().awaitOutput("gone from Kafka");
      sluice.stop();
      sluice.start();
      db.awaitUsers("t_user");

      int port = Ports.reservePair();
      Api api = new Api("", "http://127.0.0.1:" + port, null);
      Program standby = second.set("http", "{address: " + port + ", token: off}").launch("run");
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        standby.awaitOutput("stands by");
        String explain = "/api/tables/clean.t_user/explain?key=1";
        api.get(200, explain);
        String applied = Sluice.users("t_user").replace("keep:", "admit: [name], keep:");
        sluice.tables(applied).expect(0, "apply", "--yes", "--no-preview");
        standby.awaitOutput("Other rules have been applied");
        assertThat(api.get(503, explain)).contains("other entries");
        churn.awaitMore(2_000);
        sluice.kill();
        second.tables(applied);
        standby.awaitOutput("Ready");
        churn.awaitMore(100);
        churn.close();
        db.awaitUsers("t_user");
        assertThat(second.awaitCalm().table("t_user").passes()).isZero();
      } finally {
        standby.kill();
      }
    }
  }

  @Test
  void canalIsLostAndStallsAndNeitherLooksHealthy() {
    try (Canal canal = new Canal(db, Map.of());
        Sluice sluice =
            new Sluice(db, Sluice.users("t_user"))
                .set("canal", canal.setting())
                .start()
                .awaitCalm()) {
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        canal.process().kill();
        sluice.awaitTrouble("Canal");
        last(churn);
        canal.start();
        Wait.until("changes flow").until(() -> sluice.report().trouble().isEmpty());
        canal.process().signal("STOP");
        sluice.awaitTrouble("Canal");
        sluice.expect(1, "status");
        canal.process().signal("CONT");
      }
      db.awaitUsers("t_user");
      assertThat(sluice.awaitCalm().table("t_user").passes()).isZero();
      db.sql(
          "SET binlog_format = 'STATEMENT'; REPLACE INTO raw.t_user VALUES (9000, 'unseen by stock', 30)");
      db.awaitUsers("t_user");
    }
  }

  @Test
  void aStockCanalCarriesTheMainJobAndCheckNamesItsLimits() {
    try (Canal canal = Canal.stock(db);
        Sluice sluice = new Sluice(db, Sluice.users("t_user")).set("canal", canal.setting())) {
      assertThat(sluice.expect(0, "check")).contains("only the audit");
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        sluice.start().awaitState("t_user", TableReport.State.LIVE);
        churn.awaitMore(500);
      }
      db.awaitUsers("t_user");
      db.sql(
          "ALTER TABLE raw.t_user ADD city VARCHAR(9) DEFAULT 'Rome' AFTER id; UPDATE raw.t_user SET age = age + 3");
      db.awaitEqual(
          "SELECT id, city, age FROM raw.t_user WHERE age >= 10",
          "SELECT id, city, age FROM clean.t_user");
      sluice.expect(0, "verify");
    }
  }

  @Test
  void theProcessIsPausedUntilItsLeaseIsGone() {
    try (Sluice sluice = new Sluice(db, Sluice.users("t_user")).start().awaitCalm()) {
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        churn.awaitMore(200);
        sluice.running().signal("STOP");
        db.awaitRows(List.of("null"), "SELECT IS_USED_LOCK('sluice:test')");
        last(churn);
        sluice.running().signal("CONT");
      }
      db.awaitUsers("t_user");
      assertThat(sluice.running().output()).doesNotContain("starts again");
    }
  }
}
