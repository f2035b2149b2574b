package dev.sluice.lanes;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;

/** The names that a pipeline takes in Kafka. */
public record Topics(String pipeline) {
  /** Room for the largest row after escaping, and for the record that it joins. */
  public static final int MESSAGE_BYTES = 72 << 20;

  private static final Map<String, String> LANES =
      Map.of(
          "max.message.bytes", "" + MESSAGE_BYTES,
          "cleanup.policy", "delete",
          "retention.ms", "" + Duration.ofDays(3).toMillis(),
          "segment.bytes", "" + (256 << 20),
          "segment.ms", "" + Duration.ofHours(12).toMillis());

  private static final Map<String, String> PLANS =
      Map.of(
          "max.message.bytes", "" + (8 << 20),
          "cleanup.policy", "compact",
          "segment.bytes", "" + (16 << 20));

  /** The state is written in every transaction and read whole at every start. */
  private static final Map<String, String> STATE =
      Map.of(
          "cleanup.policy", "compact",
          "segment.bytes", "" + (4 << 20),
          "min.cleanable.dirty.ratio", "0.1");

  public String lanes() {
    return "sluice." + pipeline + ".lanes";
  }

  public TopicPartition lane(int lane) {
    return new TopicPartition(lanes(), lane);
  }

  public TopicPartition plans() {
    return new TopicPartition("sluice." + pipeline + ".plans", 0);
  }

  public TopicPartition state() {
    return new TopicPartition("sluice." + pipeline + ".state", 0);
  }

  /** The topology's consumer group. */
  public String group() {
    return "sluice." + pipeline + ".topology";
  }

  public String transactionalId() {
    return "sluice." + pipeline + ".bridge";
  }

  /** The transactional id and the group of the courier of one Kafka target. */
  public String courierId(String mirror) {
    return "sluice." + pipeline + "." + mirror;
  }

  /**
   * Creates a topic of the user's, with the cluster's defaults and room for the largest message.
   */
  public static void createIfMissing(Admin admin, String name) throws InterruptedException {
    if (!KafkaClients.await(admin.listTopics().names()).contains(name)) {
      create(
          admin,
          List.of(
              new NewTopic(name, Optional.empty(), Optional.empty())
                  .configs(Map.of("max.message.bytes", "" + (8 << 20)))));
    }
  }

  /** Creates what is missing, with the cluster's own replication factor. */
  public void create(Admin admin, int laneCount) throws InterruptedException {
    Set<String> present = KafkaClients.await(admin.listTopics().names());
    List<NewTopic> missing =
        Stream.of(
                topic(lanes(), laneCount, LANES),
                topic(plans().topic(), 1, PLANS),
                topic(state().topic(), 1, STATE))
            .filter(topic -> !present.contains(topic.name()))
            .toList();
    create(admin, missing);
    if (present.contains(lanes())
        && KafkaClients.describeTopic(admin, lanes()).partitions().size() < laneCount) {
      KafkaClients.await(
          admin.createPartitions(Map.of(lanes(), NewPartitions.increaseTo(laneCount))).all());
    }
  }

  private static void create(Admin admin, List<NewTopic> topics) throws InterruptedException {
    try {
      KafkaClients.await(admin.createTopics(topics).all());
    } catch (TopicExistsException e) {
      // Another process, or a request that seemed lost, made them.
    }
  }

  private static NewTopic topic(String name, int partitions, Map<String, String> settings) {
    return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
  }
}
