package dev.sluice.scenarios.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.HBase;
import dev.sluice.scenarios.kit.Kdc;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A cluster's worker writes an HBase that asks for Kerberos. bin/test-hbase runs it. */
class HBaseWorkerScenarios {
  @Test
  void aWorkerSignsInByKeytabAndHBaseEndsRightAfterItIsKilled() throws Exception {
    Namespace.run(Scenario.class);
  }

  static final class Scenario implements Executable {
    private static final int ROWS = 2_000;
    private static final String PRINCIPAL = "sluice@" + Kdc.REALM;
    private static final String ENTRY =
        "- {from: raw.t_user, to: \"hbase:users\", family: u, keep: age >= 10, counters: {n: age}}\n";
    private static final String WORD_COUNT =
        "- {from: kafka:words, columns: {word: varchar(9)}, to: hbase:words, counters: {n: LOWER(word)}}";

    @Override
    public void execute() throws IOException, InterruptedException {
      try (Kdc kdc = new Kdc();
          HBase hbase = HBase.securedBy(kdc);
          Server server = Server.start();
          Sluice sluice = new Sluice(server, ENTRY)) {
        run(kdc, hbase, server, sluice);
      }
    }

    private static void run(Kdc kdc, HBase hbase, Server server, Sluice sluice)
        throws IOException, InterruptedException {
      server.createUsers("t_user", ROWS);
      kdc.addPrincipal(PRINCIPAL);
      Path stale = kdc.newKeytab(PRINCIPAL, "stale.keytab");
      Path first = kdc.newKeytab(PRINCIPAL, "first.keytab");
      sluice.environment().putAll(kdc.environment());
      sluice.set("hbase", "{site: \"" + hbase.site() + "\"}");
      assertThat(sluice.expect(2, "check")).contains("asks for Kerberos");
      sluice.set("hbase", section(hbase, stale));
      assertThat(sluice.expect(2, "check")).contains("Kerberos did not sign in " + PRINCIPAL);

      Path workersClient = Scratch.folder("client").resolve("lib");
      Map<String, String> workers = new HashMap<>(kdc.environment());
      workers.put("DB_PASSWORD", Server.PASSWORD);
      workers.put("SLUICE_HBASE", workersClient.toString());
      Cluster cluster = new Cluster(workers);
      sluice
          .set("hbase", section(hbase, first))
          .set("kafka", "{bootstrap-servers: \"" + Cluster.KAFKA + "\"}");
      cluster.submit(sluice.file());
      sluice.start("bridge");
      awaitError(server, "client is not installed");

      // The parcels that wait were made under a keytab that no longer works.
      Path second = kdc.newKeytab(PRINCIPAL, "second.keytab");
      Files.createSymbolicLink(workersClient, Scratch.HOME.resolve("hbase/target/lib"));
      awaitError(server, "Kerberos did not sign in");
      sluice.stop();
      say("To", "be", "or", "not", "to", "be");
      sluice.set("hbase", section(hbase, second)).tables(ENTRY + WORD_COUNT).start("bridge");
      awaitRight(server, hbase);

      ProcessHandle worker = cluster.workers().get(0);
      try (Churn churn = Churn.users(server, "t_user", ROWS)) {
        churn.awaitMore(1_000);
        worker.destroyForcibly();
        churn.awaitMore(1_000);
      }
      awaitRight(server, hbase);
      assertThat(sluice.expect(0, "verify")).contains("hbase:users from raw.t_user: right.");
    }

    private static void say(String... words) throws InterruptedException {
      KafkaClients kafka =
          new KafkaClients(new KafkaAccess(Setting.literal(Cluster.KAFKA), Map.of(), 0));
      try (Admin admin = kafka.admin();
          Producer<String, byte[]> producer = kafka.producer("someone")) {
        new TopicSetup(admin).createIfMissing("words");
        producer.initTransactions();
        producer.beginTransaction();
        for (String word : words) {
          byte[] message = ("{\"word\":\"" + word + "\"}").getBytes(UTF_8);
          KafkaClients.await(producer.send(new ProducerRecord<>("words", message)));
        }
        producer.commitTransaction();
      }
    }

    private static String section(HBase hbase, Path keytab) {
      return "{site: \"%s\", principal: %s, keytab: \"%s\"}"
          .formatted(hbase.site(), PRINCIPAL, keytab);
    }

    private static void awaitError(Server server, String text) {
      Wait.until(text)
          .untilAsserted(
              () ->
                  assertThat(server.rows("SELECT error FROM sluice.sinks"))
                      .anyMatch(error -> error.contains(text)));
    }

    private static void awaitRight(Server server, HBase hbase) {
      List<String> rows = server.rows("SELECT id, name, age FROM raw.t_user WHERE age >= 10");
      List<String> counts =
          server.rows("SELECT 'n', age, COUNT(*) FROM raw.t_user WHERE age >= 10 GROUP BY age");
      Wait.until("HBase is right")
          .untilAsserted(
              () -> {
                assertThat(hbase.rows("users", "u", "name", "age")).isEqualTo(rows);
                assertThat(hbase.counts("users_counts")).isEqualTo(counts);
                assertThat(hbase.counts("words_counts"))
                    .containsExactly("n|be|2", "n|not|1", "n|or|1", "n|to|2");
              });
    }
  }
}
