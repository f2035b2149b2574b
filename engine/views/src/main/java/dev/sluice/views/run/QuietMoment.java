package dev.sluice.views.run;

import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;

/** Finds a snapshot in which a view has nothing queued, and so must equal its SELECT. */
public final class QuietMoment {
  private static final int PLAIN_TRIES = 10;

  /** Under a lane's own wait for a lock. */
  private static final Duration LONGEST_HOLD = Duration.ofMillis(700);

  private QuietMoment() {}

  /**
   * Leaves the session in such a snapshot, or returns false. If writes never leave a gap, it holds
   * the pipeline's lanes for a moment, so that the view's writer can catch up.
   */
  public static boolean begin(Build build, Session session, String pipeline, Store other)
      throws InterruptedException {
    for (int i = 0; i < PLAIN_TRIES; i++) {
      if (isNow(build, session)) {
        return true;
      }
    }
    if (build.lagSeconds(other.session()) > 0) {
      return false;
    }
    other.session().execute("BEGIN");
    try {
      var unused = other.checkpoints().hold(pipeline);
      Instant deadline = Instant.now().plus(LONGEST_HOLD);
      while (Instant.now().isBefore(deadline)) {
        if (isNow(build, session)) {
          return true;
        }
      }
      return false;
    } finally {
      other.session().execute("ROLLBACK");
    }
  }

  private static boolean isNow(Build build, Session session) throws InterruptedException {
    session.beginSnapshot();
    if (build.isDrained(session)) {
      return true;
    }
    session.execute("COMMIT");
    Thread.sleep(20);
    return false;
  }
}
