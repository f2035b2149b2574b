package dev.sluice.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.lanes.HangingTransactions;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HangingTransactionTest {
  private static final Topics TOPICS = new Topics("test");

  @TempDir Path folder;

  @Test
  void onlyATransactionThatTheCoordinatorForgotIsAborted() throws Exception {
    try (DataDir dataDir = DataDir.lock(folder)) {
      try (EmbeddedBroker broker = EmbeddedBroker.start(dataDir);
          LogReader kafka = new LogReader(new KafkaClients(broker.access()))) {
        new TopicSetup(kafka.admin()).create(TOPICS, 1, Retention.DEFAULT);
        Producer<String, byte[]> producer = fenced(broker);
        write(producer, "committed");
        HangingTransactions.abort(kafka.admin(), TOPICS, 1);
        producer.commitTransaction();
        write(producer, "forgotten");
        producer.close(Duration.ZERO);
      }
      MoreFiles.deleteRecursively(folder.resolve("kafka/__transaction_state-0"));

      try (EmbeddedBroker broker = EmbeddedBroker.start(dataDir);
          LogReader kafka = new LogReader(new KafkaClients(broker.access()));
          Producer<String, byte[]> producer = fenced(broker)) {
        HangingTransactions.abort(kafka.admin(), TOPICS, 1);
        write(producer, "later");
        producer.commitTransaction();

        assertThat(kafka.latest(TOPICS.state())).containsOnlyKeys("committed", "later");
      }
    }
  }

  private static Producer<String, byte[]> fenced(EmbeddedBroker broker) {
    var producer = new KafkaClients(broker.access()).producer(TOPICS.transactionalId());
    producer.initTransactions();
    return producer;
  }

  private static void write(Producer<String, byte[]> producer, String key) throws Exception {
    producer.beginTransaction();
    producer.send(new ProducerRecord<>(TOPICS.state().topic(), key, new byte[1])).get();
  }
}
