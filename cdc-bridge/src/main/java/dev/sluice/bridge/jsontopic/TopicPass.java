package dev.sluice.bridge.jsontopic;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Offsets;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.TableBatch;
import dev.sluice.database.write.TopicTarget;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.planning.cleaning.Cleaner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Reads one topic into its target, under one plan and with one set of partitions. */
final class TopicPass implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Origin.Topic topic;
  private final Store store;
  private final Plan plan;
  private final Cleaner cleaner;
  private final JsonRows rows;
  private final TopicTarget target;
  private final Admin admin;
  private final Consumer<String, byte[]> consumer;
  private final Map<TopicPartition, Long> applied = new HashMap<>();
  private String topicId = "";

  TopicPass(String pipeline, Origin.Topic topic, Plan plan, Store store, KafkaClients clients) {
    this.topic = topic;
    this.store = store;
    this.plan = plan;
    this.cleaner = new Cleaner(plan);
    this.rows = new JsonRows(plan);
    this.target = new TopicTarget(store, pipeline);
    this.admin = clients.admin();
    this.consumer =
        clients.consumer(Map.of("auto.offset.reset", "none", "max.poll.records", "5000"));
  }

  /** Finds each partition's place. Only an entry's very first start can be "from now". */
  void begin() throws InterruptedException {
    TopicDescription described = KafkaClients.describeTopic(admin, topic.name());
    topicId = described.topicId().toString();
    List<TopicPartition> partitions =
        described.partitions().stream()
            .map(partition -> new TopicPartition(topic.name(), partition.partition()))
            .toList();
    consumer.assign(partitions);
    Map<TopicPartition, Long> oldest = consumer.beginningOffsets(partitions);
    Map<TopicPartition, Long> starts =
        topic.fromNow() && !store.offsets().hasBegun(plan.name())
            ? consumer.endOffsets(partitions)
            : oldest;
    store.session().execute("BEGIN");
    starts.forEach(
        (partition, start) -> {
          Long saved = store.offsets().next(place(partition));
          if (saved == null) {
            store.offsets().begin(place(partition), start);
          }
          applied.put(partition, saved == null ? start : saved);
        });
    store.session().execute("COMMIT");
    oldest.forEach(this::skipWhatIsGone);
    applied.forEach(consumer::seek);
  }

  /** Applies what has come, and waits a moment if nothing has. */
  void poll() {
    ConsumerRecords<String, byte[]> messages = consumer.poll(POLL);
    for (TopicPartition partition : consumer.assignment()) {
      // Markers and aborted messages move the place too, or their expiry would look like a loss.
      long position = consumer.position(partition);
      if (position == requireNonNull(applied.get(partition))) {
        continue;
      }
      List<Outcome> outcomes = new ArrayList<>();
      List<Rejects.Row> unreadable = new ArrayList<>();
      for (ConsumerRecord<String, byte[]> message : messages.records(partition)) {
        try {
          outcomes.add(
              cleaner.clean(rows.read(message.value(), message.partition(), message.offset())));
        } catch (JsonRows.Unreadable e) {
          unreadable.add(
              reject(partition, message.offset(), e.column, String.valueOf(e.getMessage())));
        }
      }
      apply(partition, position, outcomes, unreadable);
    }
  }

  /** Whether the topic was made anew, or has gained partitions. */
  boolean isOutdated() throws InterruptedException {
    TopicDescription now = KafkaClients.describeTopic(admin, topic.name());
    return !now.topicId().toString().equals(topicId) || now.partitions().size() != applied.size();
  }

  long messagesBehind() {
    return applied.keySet().stream()
        .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
        .sum();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void skipWhatIsGone(TopicPartition partition, long oldest) {
    long next = requireNonNull(applied.get(partition));
    if (next < oldest) {
      String reason =
          "Kafka deleted this message, and those before offset "
              + oldest
              + ", before they were read.";
      apply(partition, oldest, List.of(), List.of(reject(partition, next, "", reason)));
    }
  }

  private void apply(
      TopicPartition partition, long to, List<Outcome> outcomes, List<Rejects.Row> unreadable) {
    TableBatch batch = new TableBatch(plan);
    batch.add(outcomes);
    if (!target.apply(
        place(partition), requireNonNull(applied.put(partition, to)), to, batch, unreadable)) {
      throw new Refusal("The place in " + topic.name() + " was moved by another process.", "");
    }
  }

  private Rejects.Row reject(TopicPartition partition, long offset, String column, String reason) {
    String shown = "partition " + partition.partition() + ", offset " + offset;
    return Rejects.Row.withoutKey(topicId + shown, shown, column, reason);
  }

  private Offsets.Place place(TopicPartition partition) {
    return new Offsets.Place(plan.name(), topicId, partition.partition());
  }
}
