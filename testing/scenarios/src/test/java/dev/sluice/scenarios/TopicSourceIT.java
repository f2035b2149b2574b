package dev.sluice.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.web.Browser;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** A topic of plain JSON as a source. */
class TopicSourceIT {
  private static final int MESSAGES = 3_000;

  @Test
  void eachMessagePassesTheRulesOnceThroughAKillAndAMalformedOneIsAReject() throws Exception {
    Server db = Server.shared();
    try (Kafka kafka = new Kafka();
        Producer<String, byte[]> producer = kafka.clients().producer("test");
        Sluice sluice =
            new Sluice(
                    db,
                    """
                    - {from: "kafka:people", columns: {name: varchar(20), age: int}, to: clean.people, keep: age >= 10}
                    - {from: "kafka:people", columns: {name: varchar(20), age: int}, to: clean.latest, key: name, start: now}
                    - {from: "kafka:people", columns: {name: varchar(20)}, to: log, keep: "name = '李四'"}
                    """)
                .set("kafka", kafka.setting())) {
      assertThat(sluice.expect(2, "check")).contains("Kafka has no topic people");
      kafka.createTopic("people", 2, Map.of());
      producer.initTransactions();
      send(
          producer,
          List.of(
              "{\"name\":\"张三\",\"age\":20}",
              "{\"name\":\"王五\",\"age\":5}",
              "{\"name\":\"secret\"",
              "{\"name\":\"x\",\"age\":\"secret\"}"));
      sluice.start();
      send(producer, List.of("{\"NAME\":\"李四\",\"age\":10,\"other\":[1]}"));
      db.awaitRows(List.of("张三|20", "李四|10"), "SELECT name, age FROM clean.people");
      db.awaitRows(List.of("李四|10"), "SELECT * FROM clean.latest");
      sluice.running().awaitOutput("INSERT _partition=");

      List<String> many =
          IntStream.range(0, MESSAGES)
              .mapToObj(i -> "{\"name\":\"n" + i % 7 + "\",\"age\":30}")
              .toList();
      send(producer, many);
      sluice.kill();
      send(producer, many);
      sluice.start();

      db.awaitRows(List.of("" + 2 * MESSAGES), "SELECT COUNT(*) FROM clean.people WHERE age = 30");
      db.awaitRows(
          List.of("" + (1 + 2 * MESSAGES)),
          "SELECT SUM(total) FROM sluice.counts WHERE target = 'clean.latest'");
      assertThat(db.value("SELECT COUNT(*) FROM clean.latest")).isEqualTo("8");
      assertThat(sluice.expect(0, "rejects", "--table", "clean.people"))
          .contains("not one JSON object", "is no int", "offset", "not tried again")
          .doesNotContain("secret");
      assertThat(sluice.expect(0, "verify")).contains("there is no table to compare with");
      assertThat(sluice.expect(2, "explain", "clean.latest", "n1"))
          .contains("Its source is a topic")
          .doesNotContain("shard");

      sluice.kill();
      send(producer, many);
      // This voids the lanes, as a lost Kafka state does.
      sluice.set("lanes", "3").start();
      db.awaitRows(
          List.of("" + (1 + 3 * MESSAGES)),
          "SELECT SUM(total) FROM sluice.counts WHERE target = 'clean.latest'");

      db.sql(
          "CREATE TRIGGER clean.shut BEFORE INSERT ON clean.people FOR EACH ROW SIGNAL SQLSTATE '45000'");
      send(producer, List.of("{\"name\":\"waits\",\"age\":40}"));
      sluice.running().awaitOutput("raises error 1644");
      db.sql("DROP TRIGGER clean.shut");
      db.awaitRows(List.of("waits"), "SELECT name FROM clean.people WHERE age = 40");
      checkTheApiAndTheDashboard(Api.of(sluice.running()));

      sluice.stop();
      sluice
          .tables(
              "- {from: \"kafka:people\", columns: {name: varchar(20), age: int}, to: clean.people, omit: name}")
          .start();
      db.awaitRows(
          List.of("0|" + (3 + 3 * MESSAGES)), "SELECT COUNT(name), COUNT(age) FROM clean.people");

      String people =
          "- {from: \"kafka:people\", columns: {name: varchar(20), age: int}, to: clean.people, %s}";
      sluice.set("mask-key", "key").tables(people.formatted("omit: name, mask: {age: digits}"));
      assertThat(sluice.expect(0, "apply", "--yes"))
          .contains("It would first empty age in every row.");
      db.awaitRows(List.of("0"), "SELECT COUNT(age) FROM clean.people");
      send(producer, many);
      db.awaitRows(List.of("" + MESSAGES), "SELECT COUNT(age) FROM clean.people");

      sluice.tables(people.formatted("omit: [name, age]")).expect(0, "apply", "--yes");
      send(producer, many);
      db.awaitRows(
          List.of("0|" + (3 + 5 * MESSAGES)), "SELECT COUNT(age), COUNT(*) FROM clean.people");
    }
  }

  private static void checkTheApiAndTheDashboard(Api api) {
    assertThat(api.get(200, "/api/tables/clean.latest/rows/n1")).contains("\"age\":30");
    assertThat(api.get(404, "/api/tables/clean.latest/rows/nobody")).doesNotContain("explain");
    try (Browser browser = new Browser()) {
      String card = "section[aria-label='clean.people']";
      browser.driver().get(api.link());
      browser.awaitText(".verdict", "Live", "rows refused.");
      browser.button(card, "Rejects").click();
      browser.awaitText(card, "not one JSON object");
      assertThat(browser.find("main").getText())
          .doesNotContain("Verify", "Explain", "Edit rules", "proved");
    }
  }

  private static void send(Producer<String, byte[]> producer, List<String> messages) {
    producer.beginTransaction();
    for (int i = 0; i < messages.size(); i++) {
      var unused =
          producer.send(
              new ProducerRecord<>("people", i % 2, null, messages.get(i).getBytes(UTF_8)));
    }
    producer.commitTransaction();
  }
}
