package dev.sluice.lanes;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads stretches of a partition's committed records. Not thread-safe. */
public final class LogReader implements AutoCloseable {
  /** Longer than an abandoned transaction can hold readers back. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Admin admin;
  private final Consumer<String, byte[]> consumer;

  public LogReader(KafkaClients clients) {
    this.admin = clients.admin();
    this.consumer = clients.consumer();
  }

  public Admin admin() {
    return admin;
  }

  /** The end of all that was written, including commits that readers are about to see. */
  public long end(TopicPartition partition) throws InterruptedException {
    return KafkaClients.await(
            admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
        .offset();
  }

  /** The offset that a group would resume from, or 0. */
  public long committed(String group, TopicPartition partition) throws InterruptedException {
    OffsetAndMetadata committed =
        KafkaClients.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
            .get(partition);
    return committed == null ? 0 : committed.offset();
  }

  /** Visits records from an offset, or the first that is left, to the present end or a false. */
  public void read(
      TopicPartition partition, long from, Predicate<ConsumerRecord<String, byte[]>> visitor)
      throws InterruptedException {
    long end = end(partition);
    if (end == 0) {
      return;
    }
    consumer.assign(List.of(partition));
    consumer.seek(partition, from > end ? 0 : from);
    long position = -1;
    Instant moved = Instant.now();
    while (consumer.position(partition) < end) {
      for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(20))) {
        if (!visitor.test(record)) {
          return;
        }
      }
      if (consumer.position(partition) != position) {
        position = consumer.position(partition);
        moved = Instant.now();
      } else if (Instant.now().isAfter(moved.plus(PATIENCE))) {
        throw new TimeoutException("Kafka did not deliver " + partition + " in time.");
      }
    }
  }

  /** The last value of each key of a compacted partition. */
  public Map<String, byte[]> latest(TopicPartition partition) throws InterruptedException {
    Map<String, byte[]> latest = new HashMap<>();
    read(
        partition,
        0,
        record -> {
          latest.put(record.key(), record.value());
          return true;
        });
    return latest;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
