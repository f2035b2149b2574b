package dev.sluice.bridge.canaltopic;

import com.google.common.collect.Comparators;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.message.Contents;
import dev.sluice.binlog.message.MalformedMessage;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.lanes.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/**
 * A feed from the topics that the user's Canal writes.
 *
 * <p>The invariant: every change is followed by a message that names its row, or by a doubt about
 * its table. Either makes the bridge read the source. That read sees the change, because every
 * event is given the position at which the binlog ended after the poll.
 */
public final class CanalTopicFeed implements BinlogFeed {
  /** Matches no binlog file, so that no other kind of feed resumes from an estimated position. */
  private static final String FILE_IDENTITY = "topic";

  private static final long FIRST_EVENT = 4;
  private static final long SAMPLE_NANOS = Duration.ofMillis(500).toNanos();
  private static final long SAVE_NANOS = Duration.ofSeconds(1).toNanos();

  private final String group;
  private final TopicReader reader;
  private final Session source;
  private final WatchedTables watched;
  private final Watermark watermark;

  // Counted apart, so that a flood of one kind cannot hide the other, whose remedy differs.
  private final Skips malformed;
  private final Skips gaps;

  private long sampledAtNanos = System.nanoTime() - SAMPLE_NANOS;
  private long savedAtNanos = System.nanoTime() - SAVE_NANOS;

  /** True at first, since nothing shows what Canal skipped while the bridge was away. */
  private boolean inDoubt = true;

  private CanalTopicFeed(
      String group,
      TopicReader reader,
      Session source,
      BinlogPosition from,
      Set<TableName> watched,
      Consumer<String> faults) {
    this.group = group;
    this.reader = reader;
    this.source = source;
    this.watched = new WatchedTables(watched, true);
    this.malformed = new Skips(faults);
    this.gaps = new Skips(faults);
    // Start no later than the saved position, nor past the start of the current binlog file, since
    // the binlog may have been reset.
    this.watermark =
        new Watermark(Comparators.min(from, new BinlogPosition(binlogEnd().file(), FIRST_EVENT)));
  }

  /**
   * Connects, and commits no offset before the first acknowledgement.
   *
   * @param faults told of messages that are malformed or gone
   * @throws FeedException if a topic is missing or cannot be read
   */
  public static BinlogFeed open(
      Pipeline pipeline,
      CanalAccess.Topics topics,
      BinlogPosition from,
      Set<TableName> watched,
      Consumer<String> faults) {
    String group = "sluice." + pipeline.name() + ".canal";
    Session source = Session.open(pipeline.source());
    TopicReader reader = null;
    try {
      reader = new TopicReader(topics, group);
      reader.start();
      return new CanalTopicFeed(group, reader, source, from, watched, faults);
    } catch (RuntimeException e) {
      source.close();
      if (reader != null) {
        reader.close();
      }
      throw explained(e, group);
    }
  }

  @Override
  public List<BinlogEvent> poll(Duration wait) {
    try {
      return read(wait);
    } catch (KafkaException e) {
      throw explained(e, group);
    }
  }

  @Override
  public void acknowledge() {
    if (System.nanoTime() - savedAtNanos >= SAVE_NANOS) {
      reader.save();
      savedAtNanos = System.nanoTime();
    }
  }

  @Override
  public boolean reportsEverything() {
    return true;
  }

  @Override
  public void close() {
    try (reader) {
      source.close();
    }
  }

  private List<BinlogEvent> read(Duration wait) {
    if (System.nanoTime() - sampledAtNanos >= SAMPLE_NANOS) {
      sample();
    }
    List<ConsumerRecord<String, byte[]>> messages = new ArrayList<>();
    reader.poll(wait, this::skipGap).forEach(messages::add);
    List<BinlogEvent> events = new ArrayList<>();
    boolean busy = inDoubt || !messages.isEmpty();
    if (busy) {
      BinlogPosition at = binlogEnd();
      messages.forEach(message -> events.addAll(eventsOf(message, at)));
      if (inDoubt) {
        watched.all().forEach(table -> events.add(new BinlogEvent.RowsInDoubt(table, at)));
        inDoubt = false;
      }
    }
    malformed.report(System.nanoTime());
    gaps.report(System.nanoTime());
    // Send a boundary even if it has not moved, so that a backlog of other tables' messages is not
    // taken for a stall.
    if (watermark.advance(reader::hasRead) || busy) {
      events.add(
          new BinlogEvent.Boundary(
              new ResumePoint(watermark.reached(), FILE_IDENTITY), System.currentTimeMillis()));
    }
    return events;
  }

  private List<BinlogEvent> eventsOf(ConsumerRecord<String, byte[]> message, BinlogPosition at) {
    try {
      Contents contents =
          Contents.of(Objects.requireNonNullElse(message.value(), new byte[0]), watched, at);
      watermark.sawChange(contents.epochMillis(), System.nanoTime());
      return contents.events();
    } catch (MalformedMessage e) {
      skip(
          malformed,
          "The message at offset %d of %s, partition %d, is malformed: %s. Check what writes to that topic."
              .formatted(message.offset(), message.topic(), message.partition(), e.getMessage()));
      return List.of();
    }
  }

  private void skipGap(TopicPartition partition) {
    skip(
        gaps,
        "Messages of %s, partition %d, were deleted before they were read. Check the topic's retention."
            .formatted(partition.topic(), partition.partition()));
  }

  private void skip(Skips skips, String fault) {
    inDoubt = true;
    skips.add(fault);
  }

  private void sample() {
    BinlogPosition end = binlogEnd();
    long sourceSeconds = Long.parseLong(source.first("SELECT UNIX_TIMESTAMP()").orElseThrow());
    sampledAtNanos = System.nanoTime();
    watermark.sample(end, sourceSeconds, sampledAtNanos);
    watermark.sawEnds(reader.ends(), sampledAtNanos);
  }

  private BinlogPosition binlogEnd() {
    return BinlogStatus.read(source).end();
  }

  private static RuntimeException explained(RuntimeException failure, String group) {
    return failure instanceof KafkaException && !(failure instanceof InterruptException)
        ? new FeedException(
            FeedException.Kind.UNAVAILABLE,
            "Canal's topic cannot be read (%s). Check that its brokers are up, the settings under canal and kafka, and the right to read the topic and the group %s."
                .formatted(KafkaClients.describe(failure), group),
            // The cause may quote a password.
            null)
        : failure;
  }
}
