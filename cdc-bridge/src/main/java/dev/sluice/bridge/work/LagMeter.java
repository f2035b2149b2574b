package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.lane.Mark;
import dev.sluice.database.store.Checkpoints;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The age of the oldest source change that has yet to pass through the lanes, by this process's
 * clock alone.
 */
final class LagMeter {
  private static final int MOST_SAMPLES = 10_000;

  private record Published(long sampledAtNanos, List<Mark> marks) {}

  private final Deque<Goal> unread = new ArrayDeque<>();
  private final Deque<Published> unapplied = new ArrayDeque<>();

  /** Takes a sample of the binlog's end, and returns the lag in seconds. */
  long measure(Goal end, Sequencer sequencer, List<Checkpoints.Row> applied) {
    if (unread.size() < MOST_SAMPLES) {
      unread.add(end);
    }
    while (!unread.isEmpty() && sequencer.head().reached(unread.element())) {
      Published sample = new Published(unread.remove().setAtNanos(), sequencer.published());
      if (unapplied.size() < MOST_SAMPLES) {
        unapplied.add(sample);
      }
    }
    while (!unapplied.isEmpty() && Backlog.between(unapplied.element().marks, applied) == 0) {
      unapplied.remove();
    }

    return TimeUnit.NANOSECONDS.toSeconds(end.setAtNanos() - oldestPendingNanos(end));
  }

  private long oldestPendingNanos(Goal end) {
    if (!unapplied.isEmpty()) {
      return unapplied.element().sampledAtNanos;
    }
    return (unread.isEmpty() ? end : unread.element()).setAtNanos();
  }
}
