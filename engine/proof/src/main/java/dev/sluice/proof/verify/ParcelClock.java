package dev.sluice.proof.verify;

import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;

/** One sink's parcel ids, which put a look at its mirror in order with the stream. */
record ParcelClock(Store store, String pipeline, String mirror) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** An id that no parcel has. Every change that is committed later has a higher one. */
  long takeStamp() {
    store.session().execute("BEGIN");
    store.outbox().advance(pipeline, mirror);
    long stamp = lastStamp();
    store.session().execute("COMMIT");
    return stamp;
  }

  long lastStamp() {
    return store.outbox().lastId(mirror);
  }

  /**
   * Returns once the sink has every change that the mirror has now.
   *
   * @throws Refusal if no parcel leaves the outbox for a while
   */
  void awaitDelivery() throws InterruptedException {
    long goal = lastStamp();
    long seen = 0;
    Instant movedAt = Instant.now();
    for (Long oldest = store.outbox().oldestId(mirror);
        oldest != null && oldest <= goal;
        oldest = store.outbox().oldestId(mirror)) {
      if (oldest != seen) {
        seen = oldest;
        movedAt = Instant.now();
      } else if (Instant.now().isAfter(movedAt.plus(PATIENCE))) {
        throw new Refusal(
            "Changes wait for this target, and are not being delivered.",
            "Start the pipeline or mend what status shows, and run verify again.");
      }
      Thread.sleep(20);
    }
  }
}
