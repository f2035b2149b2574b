package dev.sluice.bridge.sequence;

import com.google.common.collect.Comparators;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.lanes.Appender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The note on each record that was appended without a transaction. Only the position changes that
 * way, and only by records that do no harm when they are published twice.
 *
 * @param fromMarks each lane's last record before the append
 * @param from the position before it
 * @param to where the bridge stands once all of its records are in the lanes
 */
public record Append(List<Mark> fromMarks, ResumePoint from, BridgeState to) {
  /**
   * Where the bridge stood when it stopped.
   *
   * @param committed the state of its last transaction
   * @param lastMessages the last message of each lane that has one
   * @param applied the target's checkpoints, since applied records may have been deleted
   */
  public static BridgeState latest(
      BridgeState committed,
      List<ConsumerRecord<String, byte[]>> lastMessages,
      List<Mark> applied) {
    List<Mark> present = new ArrayList<>(committed.marks());
    Append last = null;
    for (ConsumerRecord<String, byte[]> message : lastMessages) {
      Append append = Appender.noteOf(message, Append.class).orElse(null);
      if (append != null && append.follows(committed)) {
        present.set(message.partition(), LaneRecord.parse(message.value()).orElseThrow().mark());
        last = last == null || records(append.to) > records(last.to) ? append : last;
      }
    }
    return last == null ? committed : last.given(present, applied);
  }

  /** If Kafka has lost a transaction, the appends after it say nothing of the tables' state. */
  private boolean follows(BridgeState committed) {
    return to.commits() == committed.commits()
        && to.marks().get(0).epoch() == committed.marks().get(0).epoch()
        && records(to) > records(committed);
  }

  private static long records(BridgeState state) {
    return state.marks().stream().mapToLong(Mark::sequence).sum();
  }

  /** An append that a crash cut short is published again, after those of its records that exist. */
  private BridgeState given(List<Mark> present, List<Mark> applied) {
    List<Mark> reached = new ArrayList<>();
    for (int lane = 0; lane < present.size(); lane++) {
      Mark checkpoint = lane < applied.size() ? applied.get(lane) : Mark.NONE;
      // An earlier append is never taken back. If its records are lost, the lane shows a gap.
      Mark least = Collections.max(List.of(fromMarks.get(lane), present.get(lane), checkpoint));
      reached.add(Comparators.min(least, to.marks().get(lane)));
    }
    if (reached.equals(to.marks())) {
      return to;
    }
    String used = to.usedGtids() == null ? to.resume().gtids() : to.usedGtids();
    return new BridgeState(
        reached, from, used, to.readGtids(), to.target(), to.commits(), to.spreadsText());
  }
}
