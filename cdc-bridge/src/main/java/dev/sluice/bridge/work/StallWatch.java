package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.ReadHead;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Notices a Canal that delivers nothing while the binlog grows, which would otherwise look idle.
 */
final class StallWatch {
  private static final long SPACING_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A stock Canal passes on other tables' transactions only when more follow, seconds later. */
  private static final int GROWTHS_FOR_STOCK = 4;

  private final Deque<Goal> unanswered = new ArrayDeque<>();

  boolean stalled(Goal end, ReadHead head) {
    unanswered.removeIf(goal -> !head.silentSince(goal));
    Goal last = unanswered.peekLast();
    if (last == null
        || (unanswered.size() < GROWTHS_FOR_STOCK
            && !last.position().equals(end.position())
            && end.setAtNanos() - last.setAtNanos() > SPACING_NANOS)) {
      unanswered.add(end);
    }
    return head.seesEverything()
        ? end.setAtNanos() - unanswered.element().setAtNanos() > 2 * SPACING_NANOS
        : unanswered.size() == GROWTHS_FOR_STOCK;
  }
}
