package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.lane.Change;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.value.Values;
import dev.sluice.lanes.LanePublisher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a table that has no key. A row cannot be read again, so its images are passed on as
 * they are, and a doubt is answered by sending the whole table anew.
 */
final class KeylessRows {
  private static final long COMMIT_BYTES = 4 << 20;

  private final TableTrack table;
  private final Plan plan;
  private final LanePublisher.Outlet outlet;
  private final Source source;

  /** The rows that were last sent hold every change up to here. */
  private @Nullable BinlogPosition sentUpTo;

  private long uncommittedBytes;

  KeylessRows(TableTrack table, Plan plan, LanePublisher.Outlet outlet, Source source) {
    this.table = table;
    this.plan = plan;
    this.outlet = outlet;
    this.source = source;
  }

  void publish(
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after,
      BinlogPosition at,
      boolean trusted) {
    if (!table.isCalm() || (sentUpTo != null && sentUpTo.reached(at))) {
      return;
    }
    if (!trusted || lacksValues(before) || lacksValues(after)) {
      table.doubtRows("the binlog lacks some values of changed rows");
      return;
    }
    if (before != null) {
      outlet.add(Change.retracted(before));
    }
    if (after != null) {
      outlet.add(Change.present(after, 0));
    }
  }

  /** One read cannot be resumed, so the binlog waits for all of it. */
  void resend(Runnable commit) throws InterruptedException {
    outlet.add(Change.CLEAR);
    sentUpTo =
        source.scan(
            plan,
            row -> {
              outlet.add(Change.present(row, 0));
              uncommittedBytes += Values.size(row);
              if (uncommittedBytes > COMMIT_BYTES) {
                uncommittedBytes = 0;
                commit.run();
              }
            });
  }

  private static boolean lacksValues(@Nullable Object @Nullable [] image) {
    return image != null && Arrays.asList(image).contains(RowImages.UNKNOWN);
  }
}
