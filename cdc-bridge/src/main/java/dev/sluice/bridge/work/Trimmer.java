package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes applied records from the lanes once they are too old or too many, or the disk is low.
 * They hold deleted rows and values from before the rules, so they should not linger.
 */
public final class Trimmer implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Trimmer.class);
  private static final Duration TICK = Duration.ofMillis(250);

  private final Pipeline pipeline;
  private final Retention retention;
  private final Sequencer sequencer;
  private final KafkaClients clients;
  private final Topics topics;

  /** Each lane's last record when its segment was last ended. */
  private final Map<Integer, Mark> endedAfter = new HashMap<>();

  private final Map<TopicPartition, Long> deletedBefore = new HashMap<>();
  private volatile String note = "";

  public Trimmer(
      Pipeline pipeline, Retention retention, Sequencer sequencer, KafkaClients clients) {
    this.pipeline = pipeline;
    this.retention = retention;
    this.sequencer = sequencer;
    this.clients = clients;
    this.topics = new Topics(pipeline.name());
  }

  /** What the user should know, if Kafka does not let it work. Any thread may ask. */
  public List<String> notes() {
    return note.isEmpty() ? List.of() : List.of(note);
  }

  @Override
  public void run() throws InterruptedException {
    try (LogReader kafka = new LogReader(clients)) {
      new TopicSetup(kafka.admin()).fitSegments(topics, pipeline.lanes(), retention);
      emptyFormerLanes(kafka);
      // A record outlives this age by at most a segment's time, and by a round or two.
      long ageMillis = retention.time().toMillis() * 2 / 3;
      long roundMillis = Math.max(1_000, Math.min(30_000, retention.time().toMillis() / 20));
      long dueMillis = 0;
      long lastExcess = 0;
      boolean behind = false;
      while (true) {
        long now = System.currentTimeMillis();
        long excess = sequencer.disk().isLow() ? now : sequencer.milestones().excessBefore();
        if (now >= dueMillis || excess != lastExcess || behind) {
          behind =
              !trim(kafka, Math.max(now - ageMillis, excess), now - ageMillis)
                  && excess > now - roundMillis;
          dueMillis = now + roundMillis;
          lastExcess = excess;
        }
        Thread.sleep(TICK.toMillis());
      }
    } catch (AuthorizationException | PolicyViolationException e) {
      LOG.debug("Applied records cannot be deleted", e);
      note =
          "Kafka does not let Sluice delete applied records, so they stay for three days. Allow Delete on the topic "
              + topics.lanes()
              + ".";
    }
  }

  /** After the number of lanes was lowered, nothing reads the partitions above it. */
  private void emptyFormerLanes(LogReader kafka) throws InterruptedException {
    int partitions = KafkaClients.describeTopic(kafka.admin(), topics.lanes()).partitions().size();
    for (int lane = pipeline.lanes(); lane < partitions; lane++) {
      kafka.deleteBefore(topics.lane(lane), kafka.end(topics.lane(lane)));
    }
  }

  /** Returns whether every record from before the cut was applied, and so is gone. */
  private boolean trim(LogReader kafka, long cutMillis, long agedMillis)
      throws InterruptedException {
    boolean all = true;
    for (int lane = 0; lane < pipeline.lanes(); lane++) {
      TopicPartition partition = topics.lane(lane);
      Mark last = sequencer.published().get(lane);
      long applied = kafka.committed(topics.group(), partition);
      long kept = kafka.firstSince(partition, cutMillis).orElse(Long.MAX_VALUE);
      long before = Math.min(applied, kept);
      // The last record is followed by its transaction's end, which no reader is given.
      all &= applied + 1 >= Math.min(kept, kafka.end(partition));
      if (before > deletedBefore.getOrDefault(partition, 0L) && before <= kafka.end(partition)) {
        kafka.deleteBefore(partition, kafka.startOfValue(partition, before));
        deletedBefore.put(partition, before);
      }
      if (applied > 0
          && !last.equals(endedAfter.get(lane))
          && kafka.firstSince(partition, agedMillis).isEmpty()
          && sequencer.endSegment(lane)) {
        endedAfter.put(lane, last);
      }
    }
    return all;
  }
}
