package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.lane.Mark;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Store;
import java.util.List;

/** The records that are published and not yet applied. */
public record Backlog(String pipeline, Sequencer sequencer, Store store) {
  /** Copies and repairs wait above this, so live changes do not queue behind a whole table. */
  private static final int ROOM_RECORDS = 48;

  public static long between(List<Mark> published, List<Checkpoints.Row> applied) {
    long records = 0;
    for (int lane = 0; lane < published.size(); lane++) {
      Mark end = published.get(lane);
      boolean sameEpoch = lane < applied.size() && applied.get(lane).epoch() == end.epoch();
      records +=
          sameEpoch ? Math.max(0, end.sequence() - applied.get(lane).sequence()) : end.sequence();
    }
    return records;
  }

  /** Waits until the target has applied all that was published before the call. */
  public void awaitApplied() throws InterruptedException {
    awaitAtMost(0);
  }

  void awaitRoom() throws InterruptedException {
    sequencer.disk().awaitRoom();
    awaitAtMost(ROOM_RECORDS);
  }

  private void awaitAtMost(int records) throws InterruptedException {
    List<Mark> published = sequencer.published();
    for (long pause = 5;
        between(published, store.checkpoints().all(pipeline)) > records;
        pause = Math.min(pause + 5, 200)) {
      Thread.sleep(pause);
    }
  }
}
