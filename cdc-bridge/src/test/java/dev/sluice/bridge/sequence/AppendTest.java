package dev.sluice.bridge.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.RecordBuilder;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class AppendTest {
  private static final BridgeState COMMITTED = state(5, 100, 10, 20);

  @Test
  void theNewestWholeAppendGivesThePosition() {
    Append first = append(COMMITTED, state(5, 200, 11, 20));
    Append second = append(first.to(), state(5, 300, 11, 21));
    assertThat(latest(List.of(), message(0, 11, first), message(1, 21, second)))
        .isEqualTo(second.to());
  }

  @Test
  void anAppendThatWasCutShortIsPublishedAgainAfterItsRecords() {
    Append cut = append(state(5, 200, 11, 20), state(5, 300, 13, 21));
    assertThat(latest(List.of(), message(0, 12, cut))).isEqualTo(state(5, 200, 12, 20));
  }

  @Test
  void aRecordThatWasAppliedAndDeletedStillCounts() {
    Append whole = append(COMMITTED, state(5, 200, 11, 21));
    assertThat(latest(marks(11, 21), message(0, 11, whole))).isEqualTo(whole.to());
  }

  @Test
  void recordsThatKafkaLostBeforeTheLastAppendAreNotForgotten() {
    Append last = append(state(5, 200, 10, 25), state(5, 300, 11, 25));
    assertThat(latest(List.of(), message(0, 11, last)).marks()).isEqualTo(marks(11, 25));
  }

  @Test
  void appendsBeforeTheLastTransactionOrAfterALostOneDoNotCount() {
    for (long commits : new long[] {4, 6}) {
      Append other = append(COMMITTED, state(commits, 200, 11, 20));
      assertThat(latest(List.of(), message(0, 11, other))).isEqualTo(COMMITTED);
    }
  }

  @SafeVarargs
  private static BridgeState latest(
      List<Mark> applied, ConsumerRecord<String, byte[]>... messages) {
    return Append.latest(COMMITTED, List.of(messages), applied);
  }

  private static ConsumerRecord<String, byte[]> message(int lane, long sequence, Append note) {
    ConsumerRecord<String, byte[]> message =
        new ConsumerRecord<>(
            "lanes", lane, 0, null, new RecordBuilder("plan").build(new Mark(1, sequence)));
    message.headers().add("sluice-state", StoredJson.write(note).getBytes(UTF_8));
    return message;
  }

  private static Append append(BridgeState from, BridgeState to) {
    return new Append(from.marks(), from.resume(), to);
  }

  private static BridgeState state(long commits, long offset, long first, long second) {
    ResumePoint resume = new ResumePoint(new BinlogPosition("binlog.000001", offset), "1/2");
    return new BridgeState(marks(first, second), resume, null, null, null, commits, true);
  }

  private static List<Mark> marks(long first, long second) {
    return List.of(new Mark(1, first), new Mark(1, second));
  }
}
