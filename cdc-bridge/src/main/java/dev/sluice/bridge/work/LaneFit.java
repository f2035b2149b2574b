package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Mark;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Compares the target's checkpoints with what Kafka holds. Each method names a misfit, if any. */
public record LaneFit(Topics topics, LogReader kafka, Store store) {
  /** How far before a lane's end its last record is looked for. */
  private static final int TAIL_OFFSETS = 4;

  /** They must fit in one Kafka transaction. */
  private static final int MOST_REPEATED = 5_000;

  /** Only while nothing is being published. */
  public Optional<String> atStart(List<Mark> published) throws InterruptedException {
    List<Checkpoints.Row> applied = checkpoints();
    for (int lane = 0; lane < published.size(); lane++) {
      Mark end = published.get(lane);
      boolean targetAhead = lane < applied.size() && applied.get(lane).mark().compareTo(end) > 0;
      if (targetAhead || hasRecordAfter(lane, end)) {
        return Optional.of("the target or a lane is ahead of the bridge's saved state");
      }
    }
    return whileRunning(published);
  }

  public Optional<String> whileRunning(List<Mark> published) throws InterruptedException {
    if (!sameEpoch(published, checkpoints())) {
      return Optional.of("the target's checkpoints are of another epoch");
    }
    for (int lane = 0; lane < published.size(); lane++) {
      if (checkpoints().get(lane).mark().compareTo(published.get(lane)) >= 0) {
        continue;
      }
      long epoch = published.get(lane).epoch();
      Optional<LaneRecord> next =
          first(
              lane,
              kafka.committed(topics.group(), topics.lane(lane)),
              record -> record.mark().epoch() >= epoch);
      // Read last, because the topology may be moving it.
      Mark checkpoint = checkpoints().get(lane).mark();
      if (checkpoint.compareTo(published.get(lane)) < 0
          && next.filter(record -> record.mark().compareTo(checkpoint.next()) <= 0).isEmpty()) {
        return Optional.of(
            "records that the target lacks are gone from Kafka, or the target was restored");
      }
      if (next.isPresent() && !kafka.latest(topics.plans()).containsKey(next.get().planId())) {
        return Optional.of("a plan is gone from Kafka");
      }
    }
    return Optional.empty();
  }

  static boolean sameEpoch(List<Mark> published, List<Checkpoints.Row> applied) {
    return applied.size() >= published.size()
        && IntStream.range(0, published.size())
            .allMatch(lane -> applied.get(lane).epoch() == published.get(lane).epoch());
  }

  /**
   * Voids every record so far by moving the checkpoints to a higher epoch. Ids follow the clock, so
   * that one is not used twice even when both Kafka and the target have lost their past.
   */
  public List<Mark> openEpoch(int lanes, long above) {
    long highest =
        checkpoints().stream().mapToLong(Checkpoints.Row::epoch).reduce(above, Math::max);
    long epoch = Math.max(highest + 1, Instant.now().toEpochMilli());
    IntStream.range(0, lanes)
        .forEach(lane -> store.checkpoints().begin(topics.pipeline(), lane, epoch));
    return Collections.nCopies(lanes, new Mark(epoch, 0));
  }

  /**
   * For a target that has failed over and lost its last commits: publishes the records that it
   * lacks again, in a new epoch. Returns false if Kafka no longer holds them all, or they are many.
   */
  public boolean repeatLost(List<Mark> published, LanePublisher publisher)
      throws InterruptedException {
    List<Checkpoints.Row> applied = checkpoints();
    if (!sameEpoch(published, applied) || Backlog.between(published, applied) > MOST_REPEATED) {
      return false;
    }
    for (int lane = 0; lane < published.size(); lane++) {
      if (!visit(lane, applied.get(lane).mark(), published.get(lane), record -> {})) {
        return false;
      }
    }
    publisher.resume(openEpoch(published.size(), published.get(0).epoch()));
    for (int lane = 0; lane < published.size(); lane++) {
      int own = lane;
      if (!visit(
          lane,
          applied.get(lane).mark(),
          published.get(lane),
          record -> publisher.repeat(own, record))) {
        throw new StartOver("records were deleted while they were published again");
      }
    }
    return true;
  }

  /**
   * Visits a lane's records after one mark, and returns whether they reach another without a gap.
   */
  private boolean visit(int lane, Mark after, Mark end, Consumer<LaneRecord> visitor)
      throws InterruptedException {
    Mark[] last = {after};
    if (after.compareTo(end) < 0) {
      kafka.readValues(
          topics.lane(lane),
          0,
          (key, value) -> {
            LaneRecord.parse(value)
                .filter(record -> record.mark().equals(last[0].next()))
                .ifPresent(
                    record -> {
                      visitor.accept(record);
                      last[0] = record.mark();
                    });
            return !last[0].equals(end);
          });
    }
    return last[0].equals(end);
  }

  private List<Checkpoints.Row> checkpoints() {
    return store.checkpoints().all(topics.pipeline());
  }

  private boolean hasRecordAfter(int lane, Mark mark) throws InterruptedException {
    long tail = Math.max(0, kafka.end(topics.lane(lane)) - TAIL_OFFSETS);
    return first(lane, tail, record -> record.mark().compareTo(mark) > 0).isPresent();
  }

  private Optional<LaneRecord> first(int lane, long from, Predicate<LaneRecord> wanted)
      throws InterruptedException {
    List<LaneRecord> found = new ArrayList<>();
    kafka.readValues(
        topics.lane(lane),
        from,
        (key, value) -> {
          LaneRecord.parse(value).filter(wanted).ifPresent(found::add);
          return found.isEmpty();
        });
    return found.stream().findFirst();
  }
}
