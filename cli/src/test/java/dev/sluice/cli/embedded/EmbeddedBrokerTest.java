package dev.sluice.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.pipeline.KafkaAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmbeddedBrokerTest {
  private static final TopicPartition LANE = new TopicPartition("lane", 0);
  private static final int LARGE = 900 << 10;

  @TempDir Path folder;

  @Test
  void keepsCommittedRecordsThroughAKill() throws Exception {
    Path dataDir = folder.resolve("a folder with spaces");
    try (Probe broker = new Probe(Broker.class, dataDir)) {
      assertThat(broker.nextLine()).isEqualTo("started");
      KafkaAccess access = EmbeddedBroker.runningIn(dataDir).orElseThrow();
      try (Admin admin = Admin.create(Probe.clientProperties(access))) {
        admin.createTopics(List.of(new NewTopic(LANE.topic(), 1, (short) 1))).all().get();
      }
      commit(access, LARGE);
    }
    assertThat(EmbeddedBroker.runningIn(dataDir)).isEmpty();

    try (DataDir locked = DataDir.lock(dataDir);
        EmbeddedBroker broker = EmbeddedBroker.start(locked)) {
      commit(broker.access(), 1);
      assertThat(sizes(broker.access(), 2)).containsExactly(LARGE, 1);
    }
  }

  @Test
  void startsAfterAKillDuringItsFormatting() throws IOException {
    try (Probe broker = new Probe(Broker.class, folder)) {
      await()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofSeconds(60))
          .until(
              () ->
                  Files.exists(folder.resolve("tmp/kafka"))
                      || Files.exists(folder.resolve("kafka")));
      broker.process().destroyForcibly();
    }
    try (Probe broker = new Probe(Broker.class, folder)) {
      assertThat(broker.nextLine()).isEqualTo("started");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void listensOnLoopbackAndWantsThePassword() throws IOException {
    try (Probe broker = new Probe(Broker.class, folder)) {
      assertThat(broker.nextLine()).isEqualTo("started");
      assertThat(Listeners.of(broker.process()))
          .containsExactly(Listeners.LOOPBACK, Listeners.LOOPBACK);

      int port = BrokerLogin.read(folder.resolve("tmp/broker-login")).port();
      try (Admin admin =
          Admin.create(Probe.clientProperties(BrokerLogin.generate(port).access()))) {
        assertThatThrownBy(() -> admin.listTopics().names().get())
            .hasCauseInstanceOf(SaslAuthenticationException.class);
      }
    }
  }

  private static void commit(KafkaAccess access, int size) {
    Map<String, Object> properties = Probe.clientProperties(access);
    properties.putAll(Map.of("transactional.id", "test"));
    try (var producer =
        new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var unused = producer.send(new ProducerRecord<>(LANE.topic(), new byte[size]));
      producer.commitTransaction();
    }
  }

  private static List<Integer> sizes(KafkaAccess access, int count) {
    Map<String, Object> properties = Probe.clientProperties(access);
    properties.putAll(Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest"));
    List<Integer> sizes = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(LANE));
      while (sizes.size() < count) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> sizes.add(record.value().length));
      }
    }
    return sizes;
  }

  static final class Broker {
    public static void main(String[] arguments) throws IOException {
      try (DataDir dataDir = DataDir.lock(Path.of(arguments[0]));
          EmbeddedBroker unused = EmbeddedBroker.start(dataDir)) {
        System.out.println("started");
        System.in.readAllBytes();
      }
    }
  }
}
