package dev.sluice.bridge.canaltopic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.position.BinlogPosition;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The binlog's end, and the source's clock, are 100 plus the second of the test. */
final class WatermarkTest {
  private static final TopicPartition PARTITION = new TopicPartition("canal", 0);

  private final Watermark watermark = new Watermark(new BinlogPosition("bin.1", 4));

  @Test
  void silenceCountsAsTheEnd() {
    IntStream.range(0, 5).forEach(second -> assertThat(tick(second, 9, 9)).isEqualTo(4));
    assertThat(tick(5, 9, 9)).isEqualTo(103);
    assertThat(tick(6, 9, 9)).isEqualTo(104);
  }

  @Test
  void aBacklogInTheTopicIsNoSilence() {
    IntStream.range(0, 60).forEach(second -> assertThat(tick(second, 900, second)).isEqualTo(4));
    assertThat(tick(60, 900, 900)).isEqualTo(158);
  }

  @Test
  void steadyWritesNeedNoSilence() {
    for (int second = 0; second < 60; second++) {
      long reached = tick(second, second, second);
      assertThat(reached).isEqualTo(second < 2 ? 4 : 98 + second);
      sawChangeOf(second, second);
    }
  }

  @Test
  void aCanalThatIsBehindHoldsItBack() {
    for (int second = 0; second < 60; second++) {
      long reached = tick(second, second, second);
      assertThat(reached).isEqualTo(second < 32 ? 4 : 68 + second);
      sawChangeOf(second - 30, second);
    }
  }

  @Test
  void aLaterChangeInOnePartitionWaitsForTheOthers() {
    tick(0, 5, 5);
    sawChangeOf(1, 1);
    assertThat(tick(2, 900, 6)).isEqualTo(4);
    assertThat(tick(3, 950, 900)).isEqualTo(100);
  }

  private void sawChangeOf(int madeAt, int now) {
    watermark.sawChange((100 + madeAt) * 1000L, TimeUnit.SECONDS.toNanos(now));
  }

  private long tick(int second, long topicEnd, long read) {
    long now = TimeUnit.SECONDS.toNanos(second);
    watermark.sample(new BinlogPosition("bin.1", 100 + second), 100 + second, now);
    watermark.sawEnds(Map.of(PARTITION, topicEnd), now);
    watermark.advance(offsets -> read >= offsets.get(PARTITION));
    return watermark.reached().offset();
  }
}
