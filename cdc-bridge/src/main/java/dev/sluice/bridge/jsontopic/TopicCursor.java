package dev.sluice.bridge.jsontopic;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.database.store.Offsets;
import dev.sluice.lanes.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * An entry's place in each partition of its JSON topic. It starts at the offsets that the target
 * has applied.
 */
final class TopicCursor implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Origin.Topic topic;
  private final String target;
  private final Offsets offsets;
  private final Admin admin;
  private final Consumer<String, byte[]> consumer;

  /** For each partition, the offset that follows the last range handed out. */
  private final Map<TopicPartition, Long> given = new HashMap<>();

  private Map<TopicPartition, Long> oldest = Map.of();
  private String topicId = "";

  TopicCursor(Origin.Topic topic, String target, Offsets offsets, KafkaClients clients) {
    this.topic = topic;
    this.target = target;
    this.offsets = offsets;
    this.admin = clients.admin();
    this.consumer =
        clients.consumer(Map.of("auto.offset.reset", "none", "max.poll.records", "5000"));
  }

  /**
   * Where each partition starts if it has no stored offset. Only an entry's very first start can be
   * "from now".
   */
  Map<TopicPartition, Long> findStarts() throws InterruptedException {
    TopicDescription described = KafkaClients.describeTopic(admin, topic.name());
    topicId = described.topicId().toString();
    List<TopicPartition> partitions =
        described.partitions().stream()
            .map(partition -> new TopicPartition(topic.name(), partition.partition()))
            .toList();
    consumer.assign(partitions);
    oldest = consumer.beginningOffsets(partitions);
    return topic.fromNow() && !offsets.hasBegun(target) ? consumer.endOffsets(partitions) : oldest;
  }

  /** Goes to the stored offsets, and stores a start for each partition that has none. */
  void seek(Map<TopicPartition, Long> starts) {
    given.clear();
    starts.forEach(
        (partition, start) -> {
          Long stored = offsets.next(place(partition));
          if (stored == null) {
            offsets.begin(place(partition), start);
          }
          long next = stored == null ? start : stored;
          given.put(partition, next);
          consumer.seek(partition, Math.max(next, oldest.getOrDefault(partition, 0L)));
        });
  }

  /** The changes that the next messages give. It waits a moment if there are none. */
  Map<MessageRange, List<Change>> poll(JsonRows rows) {
    ConsumerRecords<String, byte[]> messages = consumer.poll(POLL);
    Map<MessageRange, List<Change>> ranges = new HashMap<>();
    for (TopicPartition partition : consumer.assignment()) {
      // Count transaction markers and aborted messages as read too, or their expiry would look like
      // lost messages.
      long to = consumer.position(partition);
      long from = requireNonNull(given.put(partition, to));
      List<Change> changes = new ArrayList<>();
      List<MessageRange.Unreadable> unreadable = new ArrayList<>();
      long first = oldest.getOrDefault(partition, 0L);
      if (from < first) {
        unreadable.add(
            new MessageRange.Unreadable(
                from,
                "",
                "Kafka deleted this message, and those before offset "
                    + first
                    + ", before they were read."));
      }
      for (ConsumerRecord<String, byte[]> message : messages.records(partition)) {
        try {
          changes.add(rows.change(message.value(), message.partition(), message.offset()));
        } catch (JsonRows.Unreadable e) {
          unreadable.add(
              new MessageRange.Unreadable(
                  message.offset(), e.column, String.valueOf(e.getMessage())));
        }
      }
      if (to != from) {
        ranges.put(new MessageRange(topicId, partition.partition(), from, to, unreadable), changes);
      }
    }
    return ranges;
  }

  /** Whether the target has applied every range that was handed out. */
  boolean isApplied() {
    return given.entrySet().stream()
        .allMatch(end -> end.getValue().equals(offsets.next(place(end.getKey()))));
  }

  /** Whether the topic was made anew, or has gained partitions. */
  boolean isOutdated() throws InterruptedException {
    TopicDescription now = KafkaClients.describeTopic(admin, topic.name());
    return !now.topicId().toString().equals(topicId) || now.partitions().size() != given.size();
  }

  boolean isAtEnd() {
    return given.keySet().stream()
        .allMatch(partition -> consumer.currentLag(partition).orElse(1) <= 0);
  }

  /** Counts the messages that are unread, and those that the target has yet to apply. */
  long messagesBehind() {
    return given.entrySet().stream()
        .mapToLong(
            end ->
                consumer.currentLag(end.getKey()).orElse(0)
                    + end.getValue()
                    - Objects.requireNonNullElse(offsets.next(place(end.getKey())), end.getValue()))
        .sum();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private Offsets.Place place(TopicPartition partition) {
    return new Offsets.Place(target, topicId, partition.partition());
  }
}
