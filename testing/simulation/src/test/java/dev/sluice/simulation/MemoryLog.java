package dev.sluice.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.sluice.core.format.StoredJson;
import dev.sluice.lanes.Appender;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Kafka's committed messages. */
final class MemoryLog {
  static final Topics TOPICS = new Topics("p");

  private final List<List<byte[]>> lanes;
  private final Map<String, String> compacted = new HashMap<>();

  private final Map<Integer, ConsumerRecord<String, byte[]>> lastMessages = new TreeMap<>();
  private final boolean embedded;

  /** Only an embedded broker takes appends. */
  MemoryLog(int laneCount, boolean embedded) {
    this.embedded = embedded;
    lanes = Stream.<List<byte[]>>generate(ArrayList::new).limit(laneCount).toList();
  }

  List<byte[]> lane(int lane) {
    return lanes.get(lane);
  }

  /** The last plan or state under a key. */
  <T extends Record> Optional<T> latest(String key, Class<T> type) {
    return Optional.ofNullable(compacted.get(key)).map(json -> StoredJson.read(json, type));
  }

  Map<String, byte[]> latest() {
    return Maps.transformValues(compacted, json -> json.getBytes(UTF_8));
  }

  List<ConsumerRecord<String, byte[]>> lastMessages() {
    return List.copyOf(lastMessages.values());
  }

  /** A publisher whose process may crash around a commit, or around each record of an append. */
  LanePublisher publisher(Runnable mayCrash) {
    MockProducer<String, byte[]> producer =
        new MockProducer<>(true, null, new StringSerializer(), new ByteArraySerializer()) {
          @Override
          public synchronized Future<RecordMetadata> send(ProducerRecord<String, byte[]> message) {
            // Even a message that is never committed is on the broker's disk.
            assertHidesSecret(message);
            return super.send(message);
          }

          @Override
          public void commitTransaction() {
            mayCrash.run();
            super.commitTransaction();
            history().forEach(MemoryLog.this::append);
            clear();
            mayCrash.run();
          }
        };
    MockProducer<String, byte[]> plain =
        new MockProducer<>(true, null, new StringSerializer(), new ByteArraySerializer()) {
          @Override
          public synchronized Future<RecordMetadata> send(ProducerRecord<String, byte[]> message) {
            assertHidesSecret(message);
            mayCrash.run();
            append(message);
            mayCrash.run();
            return super.send(message);
          }
        };
    LanePublisher publisher =
        new LanePublisher(producer, embedded ? new Appender(plain) : null, TOPICS, lanes.size());
    publisher.fence();
    return publisher;
  }

  private static void assertHidesSecret(ProducerRecord<String, byte[]> message) {
    if (message.topic().equals(TOPICS.lanes())) {
      assertThat(new String(message.value(), UTF_8))
          .as("a record")
          .doesNotContain("," + MemorySource.SECRET / 1000 + "0");
    }
  }

  private void append(ProducerRecord<String, byte[]> message) {
    if (message.topic().equals(TOPICS.lanes())) {
      lanes.get(message.partition()).add(message.value());
      ConsumerRecord<String, byte[]> stored =
          new ConsumerRecord<>(message.topic(), message.partition(), 0, null, message.value());
      message.headers().forEach(stored.headers()::add);
      lastMessages.put(message.partition(), stored);
    } else {
      compacted.put(message.key(), new String(message.value(), UTF_8));
    }
  }
}
