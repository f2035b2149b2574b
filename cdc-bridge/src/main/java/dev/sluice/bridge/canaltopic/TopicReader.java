package dev.sluice.bridge.canaltopic;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.binlog.FeedException;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.lanes.KafkaClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Reads every partition of Canal's topics. One thread uses it; any thread may close it. */
final class TopicReader implements AutoCloseable {
  private final List<String> names;
  private final Admin admin;
  private final Consumer<String, byte[]> consumer;

  /** Each partition's topic id, which tells a topic from a later one of the same name. */
  private Map<TopicPartition, Uuid> partitions = Map.of();

  private Map<TopicPartition, OffsetAndMetadata> saved = Map.of();

  /** Uses the group only to store offsets. It overrides any group in the user's properties. */
  TopicReader(CanalAccess.Topics topics, String group) {
    KafkaClients clients = new KafkaClients(topics.kafka());
    Map<String, Object> properties = clients.consumerProperties();
    properties.remove("group.instance.id");
    properties.put("group.id", group);
    properties.put("enable.auto.commit", "false");
    properties.put("auto.offset.reset", "none");
    properties.put("max.poll.records", "5000");
    properties.putIfAbsent("fetch.max.bytes", 4 << 20);
    this.names = topics.names();
    this.admin = clients.admin();
    try {
      this.consumer = new KafkaConsumer<>(properties);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** Goes to the saved offsets, or to the end of a partition that has none. */
  synchronized void start() {
    partitions = describe();
    consumer.assign(partitions.keySet());
    Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(partitions.keySet());
    ends()
        .forEach(
            (partition, end) -> {
              OffsetAndMetadata offset = committed.get(partition);
              consumer.seek(partition, offset == null ? end : offset.offset());
            });
  }

  /**
   * The next messages.
   *
   * @param gaps told of each partition whose next message was deleted; that partition skips to its
   *     end
   */
  synchronized Iterable<ConsumerRecord<String, byte[]>> poll(
      Duration wait, java.util.function.Consumer<TopicPartition> gaps) {
    try {
      return consumer.poll(wait);
    } catch (OffsetOutOfRangeException e) {
      Map<TopicPartition, Long> ends = ends();
      for (TopicPartition partition : e.partitions()) {
        consumer.seek(partition, requireNonNull(ends.get(partition)));
        gaps.accept(partition);
      }
      return List.of();
    }
  }

  /** The partitions' end offsets. Unlike a poll, this fails during an outage. */
  Map<TopicPartition, Long> ends() {
    Map<TopicPartition, Uuid> now = describe();
    if (!now.equals(partitions)) {
      throw new FeedException(
          FeedException.Kind.UNAVAILABLE,
          "Canal's topic gained partitions or was made anew, so every table is reconciled.",
          null);
    }
    return Map.copyOf(
        Maps.transformValues(
            await(admin.listOffsets(Maps.asMap(now.keySet(), any -> OffsetSpec.latest())).all()),
            ListOffsetsResultInfo::offset));
  }

  synchronized boolean hasRead(Map<TopicPartition, Long> offsets) {
    return Iterables.all(
        offsets.entrySet(), end -> consumer.position(end.getKey()) >= end.getValue());
  }

  /** Saves how far the polls have come. If that fails, some messages are merely read twice. */
  synchronized void save() {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        Maps.toMap(partitions.keySet(), each -> new OffsetAndMetadata(consumer.position(each)));
    if (!offsets.equals(saved)) {
      consumer.commitAsync(offsets, null);
      saved = offsets;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.wakeup();
    synchronized (this) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private Map<TopicPartition, Uuid> describe() {
    Map<TopicPartition, Uuid> found = new HashMap<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, answer) -> {
              TopicDescription topic = awaitTopic(name, answer);
              topic
                  .partitions()
                  .forEach(
                      each ->
                          found.put(new TopicPartition(name, each.partition()), topic.topicId()));
            });
    return found;
  }

  private static TopicDescription awaitTopic(String name, Future<TopicDescription> answer) {
    try {
      return await(answer);
    } catch (UnknownTopicOrPartitionException e) {
      throw new FeedException(
          FeedException.Kind.REFUSED,
          "Kafka has no topic "
              + name
              + ". Give canal.topic the value of Canal's canal.mq.topic, or create the topic.",
          e);
    }
  }

  private static <T> T await(Future<T> call) {
    try {
      return KafkaClients.await(call);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
