package dev.sluice.lanes;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads stretches of a partition's committed records. Not thread-safe. */
public final class LogReader implements AutoCloseable {
  /** Longer than an abandoned transaction can hold readers back. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Admin admin;
  private final Consumer<String, byte[]> consumer;

  public LogReader(KafkaClients clients) {
    this.admin = clients.admin();
    // A fetch at the end of one partition would hold up the next partition's.
    this.consumer = clients.consumer(Map.of("fetch.max.wait.ms", "10"));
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

  /** The offset of the first message from a moment on, if there is one. */
  public Optional<Long> firstSince(TopicPartition partition, long epochMillis)
      throws InterruptedException {
    long offset =
        KafkaClients.await(
                admin
                    .listOffsets(Map.of(partition, OffsetSpec.forTimestamp(epochMillis)))
                    .partitionResult(partition))
            .offset();
    return offset < 0 ? Optional.empty() : Optional.of(offset);
  }

  public void deleteBefore(TopicPartition partition, long offset) throws InterruptedException {
    KafkaClients.await(
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset))).all());
  }

  /**
   * Visits whole values, from the one at an offset (or the oldest that remains), until the end or
   * until the visitor returns false.
   */
  public void readValues(
      TopicPartition partition, long from, BiPredicate<@Nullable String, byte[]> visitor)
      throws InterruptedException {
    Pieces pieces = new Pieces();
    read(
        partition,
        startOfValue(partition, from),
        message ->
            pieces.join(message).map(value -> visitor.test(message.key(), value)).orElse(true));
  }

  /** The value whose first piece is at this offset, unless that has been deleted. */
  public Optional<byte[]> valueAt(TopicPartition partition, long start)
      throws InterruptedException {
    Pieces pieces = new Pieces();
    List<byte[]> found = new ArrayList<>();
    read(
        partition,
        start,
        message ->
            message.offset() - Pieces.before(message) == start
                && pieces.join(message).map(value -> !found.add(value)).orElse(true));
    return found.stream().findFirst();
  }

  /** The last message that was not aborted, unless the partition has none left. */
  public Optional<ConsumerRecord<String, byte[]>> last(TopicPartition partition)
      throws InterruptedException {
    AtomicReference<ConsumerRecord<String, byte[]>> last = new AtomicReference<>();
    long from = end(partition);
    for (long back = 4; from > 0 && last.get() == null; back *= 8) {
      from = Math.max(0, from - back);
      read(
          partition,
          from,
          message -> {
            last.set(message);
            return true;
          });
    }
    return Optional.ofNullable(last.get());
  }

  /** The offset itself, or that of the first piece of the value which it lies within. */
  public long startOfValue(TopicPartition partition, long offset) throws InterruptedException {
    AtomicLong start = new AtomicLong(offset);
    if (offset > 0) {
      read(
          partition,
          offset,
          message -> {
            start.set(Math.max(0, Math.min(offset, message.offset() - Pieces.before(message))));
            return false;
          });
    }
    return start.get();
  }

  /**
   * Visits messages from an offset (or the oldest that remains), until the current end or until the
   * visitor returns false.
   */
  private void read(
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
    readValues(
        partition,
        0,
        (key, value) -> {
          latest.put(requireNonNull(key), value);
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
