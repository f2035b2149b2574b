package dev.sluice.bridge.canaltopic;

import dev.sluice.core.position.BinlogPosition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Estimates the binlog position that the messages read so far have reached, since flat JSON
 * messages carry none. It samples the binlog's end. A sample counts as written to Kafka once Canal
 * has sent a change that began after it, or has sent nothing for a while. It counts as read once
 * the topics have been read to the end offsets of that moment.
 *
 * <p>No row's value depends on the estimate. If it runs ahead, {@code verify} reports a late row as
 * wrong.
 */
final class Watermark {
  /** Canal is silent about tables outside its filter, so this much silence counts as the end. */
  private static final long QUIET_NANOS = Duration.ofSeconds(5).toNanos();

  /** How much of that silence must come after the sample. */
  private static final long DELIVERY_NANOS = Duration.ofSeconds(2).toNanos();

  /** The rest of a batch may still be on its way to other partitions. */
  private static final long BATCH_NANOS = Duration.ofMillis(500).toNanos();

  /** The binlog's end, the source's clock just after, and this process's {@code nanoTime}. */
  private record Sample(BinlogPosition end, long sourceSeconds, long sinceNanos) {}

  private record Written(BinlogPosition end, Map<TopicPartition, Long> offsets) {}

  // A sample passes through these three in turn.
  private final Deque<Sample> taken = new ArrayDeque<>();
  private final Deque<Sample> overtaken = new ArrayDeque<>();
  private final Deque<Written> written = new ArrayDeque<>();

  private BinlogPosition reached;
  private BinlogPosition lastSampled;
  private Map<TopicPartition, Long> lastOffsets = Map.of();
  private long grewAtNanos;

  Watermark(BinlogPosition start) {
    this.reached = start;
    this.lastSampled = start;
  }

  void sample(BinlogPosition end, long sourceSeconds, long nowNanos) {
    if (!end.equals(lastSampled)) {
      taken.add(new Sample(end, sourceSeconds, nowNanos));
      lastSampled = end;
    }
  }

  /**
   * Notes the time of a message's change. A message without one counts as newer than every sample.
   */
  void sawChange(long epochMillis, long nowNanos) {
    while (!taken.isEmpty()
        && (epochMillis == 0 || epochMillis / 1000 > taken.element().sourceSeconds)) {
      Sample sample = taken.remove();
      overtaken.add(new Sample(sample.end, sample.sourceSeconds, nowNanos));
    }
  }

  /** Notes the partitions' end offsets, which were fetched no earlier than {@code nowNanos}. */
  void sawEnds(Map<TopicPartition, Long> offsets, long nowNanos) {
    if (!offsets.equals(lastOffsets)) {
      lastOffsets = offsets;
      grewAtNanos = nowNanos;
    }
    while (!overtaken.isEmpty() && nowNanos - overtaken.element().sinceNanos >= BATCH_NANOS) {
      written.add(new Written(overtaken.remove().end, offsets));
    }
    while (overtaken.isEmpty()
        && !taken.isEmpty()
        && nowNanos - grewAtNanos >= QUIET_NANOS
        && nowNanos - taken.element().sinceNanos >= DELIVERY_NANOS) {
      written.add(new Written(taken.remove().end, offsets));
    }
  }

  /** Advances to the last sample whose offsets have been read, and returns whether it moved. */
  boolean advance(Predicate<Map<TopicPartition, Long>> isRead) {
    BinlogPosition before = reached;
    while (!written.isEmpty() && isRead.test(written.element().offsets)) {
      reached = written.remove().end;
    }
    return !reached.equals(before);
  }

  BinlogPosition reached() {
    return reached;
  }
}
