package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import dev.sluice.core.report.TableReport;
import dev.sluice.lanes.LogReader;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.FormatOne;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What an earlier release left after {@code kill -9} opens whole. */
class UpgradeIT {
  @Test
  void formatOneGoesOnWithoutAScanDeletesNothingAndNamesItsLeftovers() {
    Server db = Server.shared();
    db.createUsers("t_user", 2_000);
    db.sql(
        """
        CREATE TABLE raw.shrunk (id INT PRIMARY KEY, name VARCHAR(9), ip VARCHAR(20)); INSERT INTO raw.shrunk VALUES (1, 'a', '192.0.2.1');
        CREATE TABLE raw.account (id INT PRIMARY KEY, password VARCHAR(9)); INSERT INTO raw.account VALUES (1, 'SECRET');
        CREATE TABLE raw.stopped LIKE raw.account; INSERT INTO raw.stopped SELECT * FROM raw.account;
        """);
    String entries =
        Sluice.users("t_user")
            + Sluice.copy("shrunk")
            + "- {from: raw.account, to: clean.account, omit: password}\n"
            + "- {from: raw.stopped, to: clean.stopped, omit: password}\n";
    try (Sluice sluice = new Sluice(db, entries).program(FormatOne.sluice()).start().awaitCalm()) {
      db.sql(
          "ALTER TABLE raw.shrunk DROP ip, CHANGE name title VARCHAR(9); ALTER TABLE clean.shrunk ADD mine INT; ALTER TABLE raw.account ADD city VARCHAR(9) DEFAULT 'Rome'");
      db.awaitRows(List.of("1|a|a|192.0.2.1|null"), "SELECT * FROM clean.shrunk");
      db.awaitRows(List.of("1|Rome"), "SELECT * FROM clean.account");
      sluice.awaitCalm();
      db.sql("ALTER TABLE raw.stopped CHANGE password pwd VARCHAR(9), ADD password VARCHAR(9)");
      sluice.awaitState("stopped", TableReport.State.STOPPED);
      try (Churn churn = Churn.users(db, "t_user", 2_000)) {
        churn.awaitMore(500);
        sluice.kill();
        db.sql("ALTER TABLE raw.account ADD copy VARCHAR(9) AS (password) VIRTUAL");

        assertThat(sluice.program("sluice").expect(0, "check")).contains("admit: [copy]");
        assertThat(sluice.expect(1, "status")).contains("clean.t_user: not running");
        assertThat(db.rows("SELECT version FROM sluice.format")).containsExactly("1");
        sluice.start();
        churn.awaitMore(500);
      }

      db.awaitUsers("t_user");
      assertThat(sluice.awaitCalm().table("t_user").passes()).isZero();
      assertThat(db.rows("SELECT * FROM clean.shrunk")).containsExactly("1|a|a|192.0.2.1|null");
      assertThat(db.rows("SELECT * FROM clean.account")).containsExactly("1|Rome");
      assertThat(db.rows("SELECT * FROM clean.stopped")).noneMatch(row -> row.contains("SECRET"));
      String drop = "ALTER TABLE `clean`.`shrunk` DROP COLUMN `name`, DROP COLUMN `ip`";
      assertThat(sluice.expect(0, "status")).contains(drop + "\n", "admit: [copy]", "admit: [pwd]");
      sluice.expect(0, "verify");

      db.sql(drop);
      Wait.until("the leftovers are gone")
          .until(() -> !sluice.cli("status").output().contains("DROP COLUMN"));
      assertThat(sluice.program(FormatOne.sluice()).expect(2, "check")).contains("A newer Sluice");
    }
  }

  @Test
  void formatOneOfAJsonTopicAndOfAKafkaTargetGoesOnWithEachChangeOnce() throws Exception {
    Server db = Server.shared();
    db.createUsers("t_user", 3);
    String entries =
        """
        - {from: "kafka:ages", columns: {age: int}, to: clean.ages}
        - {from: raw.t_user, to: "kafka:users"}
        """;
    try (Kafka kafka = new Kafka();
        LogReader reader = new LogReader(kafka.clients());
        Sluice sluice = new Sluice(db, entries).set("kafka", kafka.setting())) {
      kafka.createTopic("ages", 1, Map.of());
      kafka.createTopic("users", 1, Map.of());
      Kafka.send(kafka.clients(), "ages", "{\"age\":1}", "{\"age\":2}");
      sluice.program(FormatOne.sluice()).start();
      db.awaitRows(List.of("1", "2"), "SELECT age FROM clean.ages");
      Wait.until("the first copy is sent").until(() -> sentRows(reader).size() == 3);
      sluice.kill();
      Kafka.send(kafka.clients(), "ages", "{\"age\":3}");
      db.sql("DELETE FROM raw.t_user WHERE id = 2");

      sluice.program("sluice").start();

      db.awaitRows(List.of("1", "2", "3"), "SELECT age FROM clean.ages");
      db.awaitRows(
          List.of("3"), "SELECT SUM(total) FROM sluice.counts WHERE target = 'clean.ages'");
      Wait.until("the delete is sent").until(() -> sentRows(reader).contains("DELETE 2"));
      assertThat(sentRows(reader)).containsExactly("INSERT 1", "INSERT 2", "INSERT 3", "DELETE 2");
    }
  }

  private static List<String> sentRows(LogReader reader) throws InterruptedException {
    List<String> rows = new ArrayList<>();
    reader.readValues(
        new TopicPartition("users", 0),
        0,
        (key, value) -> {
          JSONObject message = JSON.parseObject(value);
          message
              .getJSONArray("data")
              .toList(JSONObject.class)
              .forEach(row -> rows.add(message.getString("type") + " " + row.getString("id")));
          return true;
        });
    return rows;
  }
}
