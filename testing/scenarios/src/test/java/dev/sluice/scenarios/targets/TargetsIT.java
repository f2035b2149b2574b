package dev.sluice.scenarios.targets;

import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One source table with a table, a topic and the log as its targets, and a table without a key. */
class TargetsIT extends TargetContract {
  private static final Pattern LOGGED =
      Pattern.compile("(?m)^raw\\.t_user (\\w+) id=(\\d+), name=(?:'(.*)'|NULL), age=(\\d+)\n");

  private static Server db;
  private static Kafka kafka;
  private static Sluice sluice;
  private static FlinkReader users;

  @BeforeAll
  static void start() throws Exception {
    db = Server.shared();
    kafka = new Kafka();
    kafka.createTopic("users", 3, Map.of());
    kafka.createTopic("cramped", 1, Map.of("max.message.bytes", "100"));
    db.createUsers("t_user", KEYS);
    db.sql(
        """
        CREATE TABLE raw.bak1 (vin VARCHAR(20), p0 DOUBLE, p1 DOUBLE, secret INT) CHARACTER SET utf8mb4;
        INSERT INTO raw.bak1 VALUES ('车😀', 0.5, NULL, 1), ('车😀', 0.5, NULL, 1), ('车😀', 0.5, NULL, 1), ('dropped', -1.5, 2.5, 1);
        CREATE TABLE raw.late LIKE raw.t_user;
        """);
    sluice =
        new Sluice(
                db,
                """
                - {from: raw.t_user, to: clean.t_user, keep: age >= 10}
                - {from: raw.t_user, to: "kafka:users", keep: age >= 10}
                - {from: raw.t_user, to: log, keep: age >= 10}
                - {from: raw.late, to: "kafka:cramped", set: {name: UPPER(name)}, omit: [age]}
                - {from: raw.late, to: clean.late}
                - {from: raw.bak1, to: "kafka:bak1", keep: p0 > 0, omit: [secret]}
                """)
            .set("kafka", kafka.setting())
            .set("lanes", "1")
            .start();
    users =
        new FlinkReader(
            kafka, "users", FIELD("id", INT()), FIELD("name", STRING()), FIELD("age", INT()));
  }

  @AfterAll
  static void stop() {
    users.close();
    sluice.close();
    kafka.close();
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
    return Map.of(
        "table",
        () -> db.rows("SELECT id, name, age FROM clean.t_user"),
        "kafka",
        users::rows,
        "log",
        TargetsIT::logged);
  }

  private static List<String> logged() {
    Map<String, String> rows = new HashMap<>();
    LOGGED
        .matcher(sluice.runLog())
        .results()
        .forEach(
            line ->
                rows.compute(
                    line.group(2),
                    (id, old) ->
                        line.group(1).equals("DELETE")
                            ? null
                            : id + "|" + line.group(3) + "|" + line.group(4)));
    return rows.values().stream().sorted().toList();
  }

  @Test
  void aTableWithoutAKeyKeepsItsDuplicates() throws Exception {
    try (FlinkReader bak1 =
        new FlinkReader(
            kafka,
            "bak1",
            FIELD("vin", STRING()),
            FIELD("p0", DOUBLE()),
            FIELD("p1", DOUBLE()),
            FIELD("secret", INT()))) {
      for (String change :
          List.of(
              "DO 0",
              "DELETE FROM raw.bak1 WHERE p0 = 0.5 LIMIT 1; INSERT INTO raw.bak1 VALUES ('b', 1.25, 2.5, 1), ('b', 1.25, 2.5, 1)",
              "UPDATE raw.bak1 SET p0 = -p0 WHERE vin IN ('b', 'dropped')",
              "TRUNCATE raw.bak1; INSERT INTO raw.bak1 VALUES ('c', 3.5, 4.5, 1)")) {
        db.sql(change);
        List<String> right = db.rows("SELECT vin, p0, p1, NULL FROM raw.bak1 WHERE p0 > 0");
        Wait.until("bak1")
            .during(Duration.ofMillis(300))
            .untilAsserted(() -> assertThat(bak1.rows()).isEqualTo(right));
      }
    }
    assertThat(sluice.expect(0, "verify"))
        .contains("kafka:bak1 from raw.bak1: not verified", "kafka:users from raw.t_user: right");
    assertThat(sluice.cli("status").output())
        .doesNotContain("not proved right yet")
        .contains("last proved right");
  }

  @Test
  void aTargetThatIsDownHoldsUpNoOtherAndLosesNothing() throws Exception {
    db.sql("INSERT INTO raw.late VALUES (1, 'ann', 20)");
    Wait.until("the fault is reported")
        .until(() -> sluice.running().output().contains("kafka:cramped takes no changes"));
    db.sql("INSERT INTO raw.late VALUES (2, 'bob', 20)");
    db.awaitEqual("SELECT * FROM raw.late", "SELECT * FROM clean.late");
    Wait.until("both wait")
        .untilAsserted(
            () ->
                assertThat(sluice.expect(1, "status"))
                    .contains("kafka:cramped from raw.late: stopped", "2 wait"));

    // Once the outbox is full, further changes wait as keys.
    db.sql("ALTER TABLE raw.late MODIFY name MEDIUMTEXT");
    for (int round = 0; db.rows("SELECT 1 FROM sluice.holds").isEmpty(); round++) {
      assertThat(round).isLessThan(30);
      db.sql(
          "REPLACE INTO raw.late SELECT 2 + n, REPEAT(%d, 400000), 1 FROM %s"
              .formatted(round % 10, Server.numbers(10)));
      db.awaitEqual(
          "SELECT id, LEFT(name, 1) FROM raw.late", "SELECT id, LEFT(name, 1) FROM clean.late");
    }
    db.sql("UPDATE raw.late SET name = 'cy' WHERE id = 3; DELETE FROM raw.late WHERE id > 3");
    assertThat(Long.parseLong(db.value("SELECT SUM(LENGTH(deltas)) FROM sluice.outbox")))
        .isBetween(60L << 20, 90L << 20);

    try (Admin admin = kafka.clients().admin();
        FlinkReader late =
            new FlinkReader(kafka, "cramped", FIELD("id", INT()), FIELD("name", STRING()))) {
      admin
          .incrementalAlterConfigs(
              Map.of(
                  new ConfigResource(ConfigResource.Type.TOPIC, "cramped"),
                  List.of(
                      new AlterConfigOp(
                          new ConfigEntry("max.message.bytes", ""), AlterConfigOp.OpType.DELETE))))
          .all()
          .get();
      Wait.until("the topic")
          .untilAsserted(() -> assertThat(late.rows()).containsExactly("1|ANN", "2|BOB", "3|CY"));
    }
    db.awaitRows(List.of(), "SELECT error FROM sluice.sinks WHERE error IS NOT NULL");
  }
}
