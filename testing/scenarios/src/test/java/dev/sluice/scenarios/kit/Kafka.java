package dev.sluice.scenarios.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.Topics;
import dev.sluice.sandbox.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A broker in a process of its own, from bin/cluster. */
public final class Kafka implements AutoCloseable {
  private final Path home = Scratch.folder("kafka");
  private final int port = Ports.reservePair();
  private Program process;

  public Kafka() {
    start();
  }

  /** The value of the pipeline file's {@code kafka}. */
  public String setting() {
    return "{bootstrap-servers: \"127.0.0.1:" + port + "\"}";
  }

  public KafkaClients clients() {
    return new KafkaClients(new KafkaAccess(Setting.literal("127.0.0.1:" + port), Map.of(), 0));
  }

  public void start() {
    process =
        new Program(
            home.resolve("kafka.log"),
            Map.of(
                "CLUSTER_DIR",
                home.toString(),
                "KAFKA_PORT",
                "" + port,
                "JAVA_TOOL_OPTIONS",
                Program.SHORT_LIVED),
            "cluster",
            "kafka");
    process.await(
        "Kafka answers",
        () -> {
          try (Admin admin = clients().admin()) {
            return !admin.describeCluster().nodes().get().isEmpty();
          } catch (ExecutionException e) {
            return false;
          }
        });
  }

  public void kill() {
    process.kill();
  }

  /** Commits these messages to a topic's first partition. */
  public static void send(KafkaClients clients, String topic, String... messages) {
    try (Producer<String, byte[]> producer = clients.producer("test")) {
      producer.initTransactions();
      producer.beginTransaction();
      for (String message : messages) {
        var unused = producer.send(new ProducerRecord<>(topic, 0, null, message.getBytes(UTF_8)));
      }
      producer.commitTransaction();
    }
  }

  public void createTopic(String name, int partitions, Map<String, String> settings)
      throws Exception {
    try (Admin admin = clients().admin()) {
      admin
          .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
          .all()
          .get();
    }
  }

  /** Deletes the lanes' records, as retention does. */
  public void expireLanes(int lanes) throws Exception {
    try (Admin admin = clients().admin()) {
      admin
          .deleteRecords(
              IntStream.range(0, lanes)
                  .boxed()
                  .collect(
                      Collectors.toMap(
                          new Topics("test")::lane, lane -> RecordsToDelete.beforeOffset(-1))))
          .all()
          .get();
    }
  }

  @Override
  public void close() {
    kill();
    Scratch.delete(home.resolve("kafka"));
  }
}
