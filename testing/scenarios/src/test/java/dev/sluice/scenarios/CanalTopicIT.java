package dev.sluice.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.KafkaModeCanal;
import dev.sluice.scenarios.kit.KafkaModeCanal.Format;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The feed is the topics of Canal's own producer. The cases that must do without a reconcile come
 * first, and no case deletes a table's lowest row, which could pass for a TRUNCATE.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CanalTopicIT {
  private static final String KEYS = "n, d, t, s, HEX(b), e, v";

  private static Server db;
  private static Kafka kafka;
  private static KafkaModeCanal canal;
  private static Sluice sluice;

  @BeforeAll
  static void start() throws Exception {
    db = Server.shared();
    db.createUsers("t_user", 300);
    db.sql(
        """
        INSERT INTO raw.t_user VALUES (0, 'lowest', 30);
        CREATE TABLE raw.link (a INT, b INT, PRIMARY KEY (a, b));
        INSERT INTO raw.link VALUES (1, 1), (2, 2);
        CREATE TABLE raw.odd (n BIGINT UNSIGNED, d DECIMAL(6, 2), t DATETIME(3),
          s VARCHAR(9) CHARACTER SET utf8mb4, b VARBINARY(4), e ENUM('x', 'y'), v INT,
          PRIMARY KEY (n, d, t, s, b, e));
        INSERT INTO raw.odd VALUES (0, 0, '2020-01-01', '', '', 'x', 0);
        CREATE TABLE raw.stamped (at TIMESTAMP NOT NULL DEFAULT '2020-01-01 00:00:00' PRIMARY KEY, v INT)
        """);
    kafka = new Kafka();
    canal = new KafkaModeCanal(db, kafka);
    sluice =
        new Sluice(
                db,
                Sluice.users("t_user")
                    + Sluice.copy("link")
                    + Sluice.copy("odd")
                    + Sluice.copy("stamped"))
            .set("kafka", kafka.setting())
            .set("canal", "{topic: [flat, protobuf], properties: {group.id: theirs}}");
    try (Churn churn = Churn.users(db, "t_user", 300)) {
      sluice.start();
      awaitLive();
      churn.awaitMore(1);
    }
  }

  @AfterAll
  static void stop() {
    try (Kafka broker = kafka;
        KafkaModeCanal producer = canal) {
      sluice.close();
    }
  }

  @Test
  @Order(1)
  void hintsAloneKeepTheTablesRight() {
    canal.resend(true);
    try (Churn churn = Churn.users(db, "t_user", 300)) {
      churn.awaitMore(300);
      sluice.expect(0, "verify");
    }
    db.awaitUsers("t_user");
    canal.resend(false);

    for (Format format : Format.values()) {
      canal.use(format);
      for (String change :
          List.of(
              "INSERT INTO raw.odd VALUES (18446744073709551615, -1.5, '2024-02-29 23:59:59.12', '张😀', x'00ff80', 'y', 1)",
              "UPDATE raw.odd SET s = 'Ab', e = 'x', t = '2021-01-01' WHERE v = 1",
              "DELETE FROM raw.odd WHERE v = 1")) {
        db.sql(change);
        db.awaitEqual("SELECT " + KEYS + " FROM raw.odd", "SELECT " + KEYS + " FROM clean.odd");
      }
    }
    canal.use(Format.FLAT);

    String stale =
        "{\"database\":\"raw\",\"table\":\"link\",\"type\":\"%s\",\"data\":[{\"a\":\"%d\",\"b\":\"2\"}]}";
    send(stale.formatted("DELETE", 2), stale.formatted("INSERT", 7));
    db.sql("INSERT INTO raw.link VALUES (3, 3)");
    db.awaitRows(List.of("1|1", "2|2", "3|3"), "SELECT a, b FROM clean.link");

    assertThat(awaitLive()).allMatch(table -> table.passes() == 0);
    assertThat(sluice.report().lastError()).isEmpty();
  }

  @Test
  @Order(2)
  void aMalformedMessageIsReportedAndWhatItHidIsReconciled() {
    db.sql("SET sql_log_bin = 0; UPDATE raw.t_user SET name = 'unlogged' WHERE id = 0");
    send("{\"database\":\"raw\",\"table\":\"t_user\",\"data\":[{\"name\":\"confidential");

    db.awaitUsers("t_user");
    Wait.until("the report").until(() -> !sluice.report().lastError().isEmpty());
    assertThat(List.of(sluice.expect(0, "status"), sluice.running().output()))
        .allSatisfy(
            output ->
                assertThat(output)
                    .containsPattern("offset \\d+ of flat, partition \\d, is malformed")
                    .doesNotContain("confidential"));
  }

  @Test
  @Order(3)
  void aKeyThatCanalCannotCarryIsReconciled() {
    awaitLive();
    db.sql("INSERT INTO raw.stamped VALUES ('2024-05-06 07:08:09', 1)");
    db.awaitEqual("SELECT * FROM raw.stamped", "SELECT * FROM clean.stamped");
  }

  @Test
  @Order(4)
  void survivesAKillLostMessagesAndDdlUnderWrites() throws Exception {
    canal.use(Format.values());
    canal.resend(true);
    try (Churn churn = Churn.users(db, "t_user", 300);
        Admin admin = kafka.clients().admin()) {
      churn.awaitMore(100);
      sluice.kill();
      churn.awaitMore(300);
      send("never read");
      admin
          .deleteRecords(Map.of(new TopicPartition("flat", 0), RecordsToDelete.beforeOffset(-1)))
          .all()
          .get();
      sluice.start();
      db.sql("ALTER TABLE raw.t_user ADD city VARCHAR(9) DEFAULT 'Rome'");
      db.awaitRows(List.of("Rome"), "SELECT city FROM clean.t_user WHERE id = 0");
      awaitLive();
      churn.awaitMore(100);

      assertThat(admin.listGroups().all().get())
          .extracting(GroupListing::groupId)
          .contains("sluice.test.canal")
          .doesNotContain("theirs");
    }
    db.awaitEqual("SELECT * FROM raw.t_user WHERE age >= 10", "SELECT * FROM clean.t_user");
    assertThat(sluice.running().output()).contains("flat, partition 0, were deleted before");
  }

  @Test
  @Order(5)
  void aSilentCanalDoesNotLookHealthyAndItsTablesAreReconciled() {
    canal.lose(true);
    db.sql("UPDATE raw.odd SET v = 5; UPDATE raw.odd SET v = 0");
    try (Churn churn = Churn.users(db, "t_user", 300)) {
      churn.awaitMore(1);
      sluice.awaitTrouble("raw.t_user was written");
    }
    db.awaitEqual("SELECT * FROM raw.t_user WHERE age >= 10", "SELECT * FROM clean.t_user");
    assertThat(sluice.expect(1, "status")).contains("Check that Canal runs");
    assertThat(sluice.running().output()).doesNotContain("raw.odd was written");

    canal.lose(false);
    db.sql("INSERT INTO raw.link VALUES (4, 4)");
    Wait.until("health").until(() -> sluice.report().trouble().isEmpty());
  }

  @Test
  @Order(6)
  void aMissingTopicIsRefused() {
    sluice.kill();
    sluice.set("canal", "{topic: [flat, mistyped]}");
    for (String command : List.of("check", "run")) {
      assertThat(sluice.expect(2, command)).contains("Kafka has no topic mistyped");
    }
  }

  private static List<TableReport> awaitLive() {
    Wait.until("all tables are live")
        .during(Duration.ofMillis(1_200))
        .untilAsserted(
            () ->
                assertThat(sluice.report().tables())
                    .hasSize(4)
                    .allMatch(table -> table.state() == TableReport.State.LIVE));
    return sluice.report().tables();
  }

  /** To every partition, so that they come before whatever Canal sends next. */
  private static void send(String... messages) {
    try (Producer<String, byte[]> producer = kafka.clients().producer("someone")) {
      producer.initTransactions();
      producer.beginTransaction();
      for (int partition = 0; partition < KafkaModeCanal.PARTITIONS; partition++) {
        for (String message : messages) {
          var unused =
              producer.send(new ProducerRecord<>("flat", partition, null, message.getBytes(UTF_8)));
        }
      }
      producer.commitTransaction();
    }
  }
}
