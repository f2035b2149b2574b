package dev.sluice.bridge.jsontopic;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.bridge.work.Backlog;
import dev.sluice.bridge.work.Worker;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.KafkaClients;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one entry's JSON topic into the lanes. The target stores how far it has applied the
 * topic. So where a table would be reconciled, the topic is read again from there.
 */
public final class JsonTopicReader implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(JsonTopicReader.class);
  private static final Duration RETRY = Duration.ofSeconds(3);
  private static final Duration LOOK_AROUND = Duration.ofSeconds(3);

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final TableTrack table;
  private final Origin.Topic topic;
  private final KafkaClients clients;
  private final CountDownLatch tried = new CountDownLatch(1);

  /** Why the topic cannot be read, or nothing. */
  private volatile String trouble = "";

  public JsonTopicReader(
      Pipeline pipeline,
      Sequencer sequencer,
      TableTrack table,
      Origin.Topic topic,
      KafkaClients clients) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.table = table;
    this.topic = topic;
    this.clients = clients;
  }

  public TableReport report() {
    String reason = trouble;
    return reason.isEmpty() || table.isPaused() ? table.report() : table.report().stopped(reason);
  }

  /** Returns once the starting offsets are known, or the reason for a failure has been logged. */
  public void awaitStart() throws InterruptedException {
    tried.await();
  }

  @Override
  public void run() throws InterruptedException {
    try (Store store = Store.open(pipeline.target())) {
      while (!table.isRetired()) {
        try (TopicCursor cursor =
            new TopicCursor(topic, table.target(), store.offsets(), clients)) {
          read(cursor, store);
        } catch (UnknownTopicOrPartitionException e) {
          waitOut("Kafka has no topic " + topic.name() + ". Create it, or mend the name.");
        } catch (KafkaException e) {
          waitOut("Kafka failed: " + KafkaClients.describe(e));
        }
      }
    } finally {
      tried.countDown();
    }
  }

  /** Returns when the plan ends, the topic changes, or the target has discarded a record. */
  private void read(TopicCursor cursor, Store store) throws InterruptedException {
    fixStart(cursor, store);
    trouble = "";
    tried.countDown();
    Publication publication = awaitPlan();
    if (publication == null) {
      return;
    }
    // Planning may have recreated the target.
    fixStart(cursor, store);
    long doubts = table.doubts().rows();
    Backlog backlog = new Backlog(pipeline.name(), sequencer, store);
    backlog.awaitApplied();
    open(cursor, store);
    JsonRows rows = new JsonRows(publication.plan());
    while (publication.isCurrent()) {
      Instant due = Instant.now().plus(LOOK_AROUND);
      boolean read;
      do {
        Map<MessageRange, List<Change>> ranges = cursor.poll(rows);
        read = !ranges.isEmpty() || cursor.isAtEnd();
        long behind = cursor.messagesBehind();
        table.setActivity(
            behind == 0 ? "" : String.format(Locale.ROOT, "%,d message(s) behind", behind));
        if (!ranges.isEmpty()) {
          // Leave the backlog in its topic. In the lanes it would delay other tables.
          backlog.awaitApplied();
          sequencer.publish(publication, ranges);
        }
      } while (publication.isCurrent() && (table.isCalm() ? Instant.now().isBefore(due) : !read));
      backlog.awaitApplied();
      if (!cursor.isApplied() || cursor.isOutdated()) {
        // If the target is at fault, the bridge ends the plan shortly.
        Thread.sleep(1_000);
        return;
      }
      if (!table.isCalm()) {
        sequencer.scanned(publication, doubts, null, 0);
        if (doubts != table.doubts().rows()) {
          return;
        }
      }
    }
  }

  /**
   * Stores the offsets of a "from now" start as early as possible. Any other start is stored only
   * once the lanes are applied, or the target could accept an earlier plan's record as the next.
   */
  private void fixStart(TopicCursor cursor, Store store) throws InterruptedException {
    if (topic.fromNow()) {
      open(cursor, store);
    } else {
      cursor.findStarts();
    }
  }

  private static void open(TopicCursor cursor, Store store) throws InterruptedException {
    Map<TopicPartition, Long> starts = cursor.findStarts();
    store.session().execute("BEGIN");
    cursor.seek(starts);
    store.session().execute("COMMIT");
  }

  /** Null once the entry has left the pipeline. */
  private @Nullable Publication awaitPlan() throws InterruptedException {
    while (!table.isRetired()) {
      long seen = sequencer.signal().count();
      Publication publication = table.publication();
      if (publication != null && !table.arrears().isHeld()) {
        return publication;
      }
      sequencer.signal().awaitAfter(seen, Duration.ofSeconds(1));
    }
    return null;
  }

  private void waitOut(String reason) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!reason.equals(trouble)) {
      LOG.warn("{} is stopped: {}", table.target(), reason);
    }
    trouble = reason;
    tried.countDown();
    Thread.sleep(RETRY.toMillis());
  }
}
