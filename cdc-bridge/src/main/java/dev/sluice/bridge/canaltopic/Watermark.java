package dev.sluice.bridge.canaltopic;

import dev.sluice.core.position.BinlogPosition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Estimates how far into the binlog the messages read so far reach, since flat ones carry no
 * position. A sample of the binlog's end counts as written once Canal has sent a change that began
 * after it, or has sent nothing for a while; and as read once the topics are read to where they
 * ended then.
 *
 * <p>No row's value depends on it. If it is early, {@code verify} takes a late row for a wrong one.
 */
final class Watermark {
  /** Canal is silent about tables outside its filter, so this much silence counts as the end. */
  private static final long QUIET_NANOS = Duration.ofSeconds(5).toNanos();

  /** How much of that silence must come after the sample. */
  private static final long DELIVERY_NANOS = Duration.ofSeconds(2).toNanos();

  /** The rest of a batch may still be on its way to other partitions. */
  private static final long BATCH_NANOS = Duration.ofMillis(500).toNanos();

  /** The binlog's end, the source's clock just after, and a moment of this process's. */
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

  /** Takes a message's time. One that gives none is taken to be new. */
  void sawChange(long epochMillis, long nowNanos) {
    while (!taken.isEmpty()
        && (epochMillis == 0 || epochMillis / 1000 > taken.element().sourceSeconds)) {
      Sample sample = taken.remove();
      overtaken.add(new Sample(sample.end, sample.sourceSeconds, nowNanos));
    }
  }

  /** Takes the partitions' ends, which were asked for at this moment or later. */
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

  /** Moves on, given a test of whether the partitions have been read up to some offsets. */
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
