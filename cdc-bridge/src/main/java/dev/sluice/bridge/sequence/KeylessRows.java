package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.lane.Change;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.value.Values;
import dev.sluice.database.source.Visibility;
import dev.sluice.lanes.LanePublisher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a table that has no key. Its rows cannot be read again one by one, so each row event
 * must count exactly once. To compare or copy the table, its events are held until it is known
 * which of them a snapshot has seen. The sequencer's lock guards it.
 */
public final class KeylessRows {
  private static final long MOST_HELD_BYTES = 32 << 20;

  private enum Phase {
    FLOWING,
    HOLDING,
    /** The events that must follow the copy are held. */
    COPYING
  }

  private record Held(Change change, BinlogPosition at) {}

  private final TableTrack table;
  private final Plan plan;
  private final LanePublisher.Outlet outlet;
  private final List<Held> held = new ArrayList<>();
  private volatile Phase phase = Phase.FLOWING;
  private final AtomicLong heldBytes = new AtomicLong();

  KeylessRows(TableTrack table, Plan plan, LanePublisher.Outlet outlet) {
    this.table = table;
    this.plan = plan;
    this.outlet = outlet;
  }

  /** Holds all events from now on. Returns false if someone else does. */
  public boolean hold() {
    if (isBusy()) {
      return false;
    }
    phase = Phase.HOLDING;
    return true;
  }

  /**
   * Lets the events pass that a snapshot has seen, once the binlog has been read past it.
   *
   * @return false, with nothing done, if that cannot be told of some event
   */
  public boolean cut(Visibility.Window snapshot) {
    if (held.stream()
        .anyMatch(
            each -> !snapshot.seen().reached(each.at) && snapshot.unseen().reached(each.at))) {
      return false;
    }
    pass(each -> snapshot.seen().reached(each.at), !awaitsCopy());
    return true;
  }

  /** Publishes rows of the snapshot, or the clearing of those that they replace. */
  public void add(List<Change> changes) {
    changes.forEach(outlet::add);
  }

  /** Lets a table's new rows pass, once all that is to be cleared has been. */
  public void beginCopy() {
    phase = Phase.COPYING;
    pass(each -> !followsCopy(each.change), true);
  }

  /** Lets all events pass again. */
  public void release() {
    pass(each -> true, !awaitsCopy());
    phase = Phase.FLOWING;
  }

  /** Whether the target is to be filled anew, so that events until then need not reach it. */
  public boolean awaitsCopy() {
    Scan scan = table.doubts().scan();
    return scan != null && (plan.passesOn() || scan.copying());
  }

  /** Whether a crash now would leave the target wrong. */
  boolean isBusy() {
    return phase != Phase.FLOWING;
  }

  /** Whether the binlog must wait for the copy to end. Any thread may ask. */
  boolean isFull() {
    return phase == Phase.COPYING && heldBytes.get() > MOST_HELD_BYTES;
  }

  void publish(
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after,
      BinlogPosition at,
      boolean trusted) {
    if (!trusted || lacksValues(before) || lacksValues(after)) {
      table.doubtRows("the binlog lacks some values of changed rows");
      return;
    }
    if (before != null) {
      take(Change.retracted(before), at);
    }
    if (after != null) {
      take(Change.present(after, 0), at);
    }
  }

  private void take(Change change, BinlogPosition at) {
    if (phase == Phase.HOLDING || (phase == Phase.COPYING && followsCopy(change))) {
      held.add(new Held(change, at));
      heldBytes.addAndGet(size(change));
    } else if (phase == Phase.COPYING || !awaitsCopy()) {
      outlet.add(change);
    }
    if (phase == Phase.HOLDING && heldBytes.get() > MOST_HELD_BYTES) {
      pass(each -> true, false);
      table.doubtRows("more changes came than could be held");
    }
  }

  /** A retracted row may not be in the target yet, and a sink gets the events in their order. */
  private boolean followsCopy(Change change) {
    return plan.passesOn() || change.kind() == Change.Kind.RETRACT;
  }

  private void pass(Predicate<Held> which, boolean publishing) {
    for (Held each : held) {
      if (which.test(each)) {
        heldBytes.addAndGet(-size(each.change));
        if (publishing) {
          outlet.add(each.change);
        }
      }
    }
    held.removeIf(which);
  }

  private static long size(Change change) {
    return 64 + Values.size(change.values());
  }

  private static boolean lacksValues(@Nullable Object @Nullable [] image) {
    return image != null && Arrays.asList(image).contains(RowImages.UNKNOWN);
  }
}
