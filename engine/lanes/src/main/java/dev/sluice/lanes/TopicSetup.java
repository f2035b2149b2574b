package dev.sluice.lanes;

import com.google.common.primitives.Longs;
import dev.sluice.core.pipeline.Retention;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates topics. A managed cluster may forbid some settings, so it first asks for all the
 * preferred settings, and then for fewer.
 */
public record TopicSetup(Admin admin) {
  /** A row of a Kafka target is one message, which cannot be cut into pieces. */
  static final int SINK_MESSAGE_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
  private static final short REPLICAS = 3;

  /** How long a record waits for a target that is down. Applied ones are deleted much sooner. */
  private static final Map<String, String> LANES =
      Map.of("cleanup.policy", "delete", "retention.ms", "" + Duration.ofDays(3).toMillis());

  private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

  /** Creates what is missing of a pipeline's own topics. */
  public void create(Topics topics, int lanes, Retention retention) throws InterruptedException {
    requireRecentBrokers();
    Set<String> present = KafkaClients.await(admin.listTopics().names());
    if (!present.contains(topics.lanes())) {
      create(topics.lanes(), Optional.of(lanes), LANES, segments(lanes, retention));
    } else if (KafkaClients.describeTopic(admin, topics.lanes()).partitions().size() < lanes) {
      KafkaClients.await(
          admin.createPartitions(Map.of(topics.lanes(), NewPartitions.increaseTo(lanes))).all());
    }
    for (TopicPartition compacted : List.of(topics.plans(), topics.state())) {
      if (!present.contains(compacted.topic())) {
        // The state is written in every transaction, and read whole at every start.
        create(
            compacted.topic(),
            Optional.of(1),
            COMPACTED,
            Map.of(
                "segment.bytes",
                "" + (4 << 20),
                "min.cleanable.dirty.ratio",
                "0.1",
                "file.delete.delay.ms",
                "1000"));
      }
    }
  }

  /** Creates a topic of the user's, with room for the largest message. */
  public void createIfMissing(String name) throws InterruptedException {
    if (!KafkaClients.await(admin.listTopics().names()).contains(name)) {
      create(
          name, Optional.empty(), Map.of("max.message.bytes", "" + SINK_MESSAGE_BYTES), Map.of());
    }
  }

  /** Fits the segments of existing lanes to a retention, where the cluster allows that. */
  public void fitSegments(Topics topics, int lanes, Retention retention)
      throws InterruptedException {
    List<AlterConfigOp> changes =
        segments(lanes, retention).entrySet().stream()
            .map(
                setting ->
                    new AlterConfigOp(
                        new ConfigEntry(setting.getKey(), setting.getValue()),
                        AlterConfigOp.OpType.SET))
            .toList();
    try {
      KafkaClients.await(
          admin
              .incrementalAlterConfigs(
                  Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topics.lanes()), changes))
              .all());
    } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException e) {
      LOG.debug("The lanes keep the cluster's own segments", e);
    }
  }

  /** Fails on brokers before Kafka 3.0, which cannot be asked about transactions. */
  public void requireRecentBrokers() throws InterruptedException {
    KafkaClients.await(admin.listTransactions().all());
  }

  /** Kafka deletes only whole segments, so each holds a small part of what is kept. */
  private static Map<String, String> segments(int lanes, Retention retention) {
    return Map.of(
        "segment.bytes",
            "" + Longs.constrainToRange(retention.bytes() / lanes / 8, 1 << 20, 256 << 20),
        "segment.ms", "" + Math.max(1_000, retention.time().toMillis() / 6),
        "file.delete.delay.ms", "1000");
  }

  private void create(
      String name,
      Optional<Integer> partitions,
      Map<String, String> needed,
      Map<String, String> wanted)
      throws InterruptedException {
    boolean replicated = KafkaClients.await(admin.describeCluster().nodes()).size() >= REPLICAS;
    Optional<Short> replicas = replicated ? Optional.of(REPLICAS) : Optional.empty();
    Map<String, String> safe = new HashMap<>(needed);
    if (replicated) {
      safe.put("min.insync.replicas", "2");
    }
    Map<String, String> all = new HashMap<>(safe);
    all.putAll(wanted);
    Iterator<NewTopic> attempts =
        List.of(
                new NewTopic(name, partitions, replicas).configs(all),
                new NewTopic(name, partitions, replicas).configs(safe),
                new NewTopic(name, partitions, replicas).configs(needed),
                new NewTopic(name, partitions, Optional.empty()).configs(needed))
            .iterator();
    while (true) {
      try {
        KafkaClients.await(admin.createTopics(List.of(attempts.next())).all());
        return;
      } catch (TopicExistsException e) {
        // Another process, or a request that seemed lost, made it.
        return;
      } catch (PolicyViolationException
          | InvalidConfigurationException
          | InvalidRequestException e) {
        if (!attempts.hasNext()) {
          throw e;
        }
        LOG.debug("The cluster refused some settings of {}", name, e);
      }
    }
  }

  /** Deletes a pipeline's topics and consumer groups, as far as they exist. */
  public void delete(Topics topics) throws InterruptedException {
    Set<String> present = KafkaClients.await(admin.listTopics().names());
    KafkaClients.await(
        admin.deleteTopics(topics.all().stream().filter(present::contains).toList()).all());
    List<String> groups =
        KafkaClients.await(admin.listGroups().all()).stream()
            .map(GroupListing::groupId)
            .filter(topics::isOwnGroup)
            .toList();
    for (KafkaFuture<Void> deleted : admin.deleteConsumerGroups(groups).deletedGroups().values()) {
      try {
        KafkaClients.await(deleted);
      } catch (GroupIdNotFoundException e) {
        // Kafka removes a group by itself once the topics of its offsets are gone.
      }
    }
  }
}
