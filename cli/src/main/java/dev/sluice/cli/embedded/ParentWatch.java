package dev.sluice.cli.embedded;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Ends this process when the script that supervises it dies without a chance to stop it. */
public final class ParentWatch {
  private static final Duration INTERVAL = Duration.ofMillis(400);
  private static final int KILLED = 137;

  private ParentWatch() {}

  /** Does nothing unless {@code bin/sluice} has named itself as the supervisor. */
  public static void start() {
    Long supervisor = Long.getLong("sluice.supervisor");
    if (supervisor != null) {
      Thread watch = new Thread(() -> haltWithout(supervisor), "parent-watch");
      watch.setDaemon(true);
      watch.start();
    }
  }

  /**
   * Watches this process's ancestors, since a dead supervisor still counts as alive until it is
   * reaped, but loses its children at once.
   */
  private static void haltWithout(long supervisor) {
    while (isDescendantOf(ProcessHandle.current(), supervisor)) {
      LockSupport.parkNanos(INTERVAL.toNanos());
    }
    Runtime.getRuntime().halt(KILLED);
  }

  /** The {@code java} on the path may itself be a script that starts the JVM. */
  private static boolean isDescendantOf(ProcessHandle process, long ancestor) {
    return process
        .parent()
        .filter(parent -> parent.pid() == ancestor || isDescendantOf(parent, ancestor))
        .isPresent();
  }
}
