package dev.sluice.scenarios.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.Canal;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.ExampleFunction;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class DeployedFormIT {
  @Test
  void theTablesEndEqualAfterAWorkerIsKilledUnderWrites() throws Exception {
    assumeTrue(
        System.getenv("CI") != null || Namespace.isAvailable(),
        "Storm's daemons need a network namespace: Linux, with unshare and ip.");
    Namespace.run(Scenario.class);
  }

  static final class Scenario implements Executable {
    private static final int ROWS = 2_000;

    /** Two views have it, under names that fall to different workers. */
    private static final String AGES =
        "SELECT age, COUNT(*) AS n, MAX(id) AS newest FROM clean.t_user GROUP BY age";

    private static final String TOPIC =
        "- {from: \"kafka:ages\", columns: {age: int}, to: clean.ages, keep: age >= 10}\n";
    private static final String PLAIN_NAMES =
        "- {from: raw.names, to: clean.names, set: {name: UNACCENT(name)}}\n";

    @Override
    public void execute() throws IOException, InterruptedException {
      Path workersFunctions = Scratch.folder("functions");
      Cluster cluster =
          new Cluster(
              Map.of(
                  "DB_PASSWORD", Server.PASSWORD, "SLUICE_FUNCTIONS", workersFunctions.toString()));
      try (Server server = Server.start();
          Canal canal = new Canal(server, Map.of());
          Sluice sluice =
              new Sluice(
                  server,
                  Sluice.users("t_user")
                      + PLAIN_NAMES
                      + Sluice.copy("files")
                      + TOPIC
                      + Sluice.view("ages_0", AGES)
                      + Sluice.view("ages_1", AGES))) {
        server.createUsers("t_user", ROWS);
        server.createUsers("names", 10);
        server.sql("CREATE TABLE raw.files (id INT PRIMARY KEY, body LONGBLOB)");
        server.sql("UPDATE raw.names SET name = CONCAT('Zoë', id)");
        Path jar = ExampleFunction.build(Scratch.folder("functions"), source -> source);
        sluice.environment().put("SLUICE_FUNCTIONS", jar.getParent().toString());
        sluice
            .set("canal", canal.setting())
            .set("kafka", "{bootstrap-servers: \"" + Cluster.KAFKA + "\"}")
            .set("workers", "2");
        KafkaClients kafka =
            new KafkaClients(new KafkaAccess(Setting.literal(Cluster.KAFKA), Map.of(), 0));
        try (Admin admin = kafka.admin()) {
          new TopicSetup(admin).createIfMissing("ages");
        }
        Kafka.send(kafka, "ages", "{\"age\":5}", "no JSON", "{\"age\":20}");
        cluster.submit(sluice.file());
        sluice.start("bridge");
        Wait.until("a worker says what it lacks")
            .ignoreException(NoSuchFileException.class)
            .until(() -> cluster.workerLogs().contains("lacks the function UNACCENT"));
        Files.copy(jar, workersFunctions.resolve("unaccent.jar"));
        server.awaitEqual(
            "SELECT id, CONCAT('Zoe', id) FROM raw.names", "SELECT id, name FROM clean.names");
        server.awaitUsers("t_user");

        server.awaitRows(List.of("20"), "SELECT age FROM clean.ages");
        server.sql(
            "INSERT INTO raw.files VALUES (1, REPEAT(UNHEX(SHA2('x', 256)), 1024 * 1024 - 1))");
        server.awaitEqual("SELECT MD5(body) FROM raw.files", "SELECT MD5(body) FROM clean.files");
        assertThat(cluster.workers())
            .allSatisfy(worker -> assertThat(heapOptions(worker)).endsWith("-Xmx1536m"));

        killAWorkerUnderWrites(server, cluster);

        server.awaitUsers("t_user");
        server.awaitEqual(AGES, "SELECT age, n, newest FROM clean.ages_0");
        server.awaitEqual(AGES, "SELECT age, n, newest FROM clean.ages_1");
        sluice.awaitCalm().expect(0, "status");
        sluice.expect(0, "verify");
        Api api = Api.of(sluice.running());
        api.get(200, "/health");
        assertThat(api.get(200, "/metrics"))
            .contains(
                "sluice_changes_kept_total{pipeline=\"test\",table=\"clean.t_user\"} "
                    + server.value(
                        "SELECT SUM(total) FROM sluice.counts WHERE counter = 'kept' AND target = 'clean.t_user'")
                    + ".0");
        sluice.stop();
      }
      assertOnlyThePasswordsNameTravelled(cluster.whatStormStored());
    }

    /** The last one counts. */
    private static List<String> heapOptions(ProcessHandle worker) {
      return Splitter.on('\0')
          .splitToStream(Scratch.read(Path.of("/proc", "" + worker.pid(), "cmdline")))
          .filter(option -> option.startsWith("-Xmx"))
          .toList();
    }

    private static void killAWorkerUnderWrites(Server server, Cluster cluster) throws IOException {
      List<ProcessHandle> workers = cluster.workers();
      assertThat(workers).hasSize(2);
      try (Churn churn = Churn.users(server, "t_user", ROWS)) {
        churn.awaitMore(1_000);
        workers.get(0).destroyForcibly();
        Wait.until("the worker is replaced")
            .untilAsserted(
                () -> assertThat(cluster.workers()).hasSize(2).doesNotContain(workers.get(0)));
        churn.awaitMore(2_000);
      }
    }

    private static void assertOnlyThePasswordsNameTravelled(Map<Path, String> stored) {
      assertThat(filesWith("${DB_PASSWORD}", stored)).contains("stormcode.ser");
      assertThat(filesWith("topology.workers", stored)).contains("stormconf.ser", "worker.log");
      assertThat(filesWith(Server.PASSWORD, stored)).isEmpty();
    }

    private static List<String> filesWith(String text, Map<Path, String> stored) {
      return stored.keySet().stream()
          .filter(file -> stored.get(file).contains(text))
          .map(file -> file.getFileName().toString())
          .toList();
    }
  }
}
