package dev.sluice.lanes;

import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** The names that a pipeline takes in Kafka. */
public record Topics(String pipeline) {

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

  public List<String> all() {
    return List.of(lanes(), plans().topic(), state().topic());
  }

  boolean isOwnGroup(String group) {
    return group.startsWith("sluice." + pipeline + ".");
  }
}
