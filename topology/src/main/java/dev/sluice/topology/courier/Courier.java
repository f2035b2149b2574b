package dev.sluice.topology.courier;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.KafkaClients;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer of a sink. While the sink is down its parcels wait in the outbox, and no lane
 * waits with them.
 */
final class Courier {
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** Connects to a sink. */
  interface Opener {
    /** The route may report that the sink works, in the middle of long work. */
    Route open(Runnable works) throws InterruptedException;
  }

  private final Outbox outbox;
  private final String mirror;
  private final Sink sink;
  private final Opener opener;
  private @Nullable Route route;

  /** What the outbox says of the sink, or null until this courier has told it. */
  private @Nullable String noted;

  Courier(Store store, String mirror, Sink sink, Opener opener) {
    this.outbox = store.outbox();
    this.mirror = mirror;
    this.sink = sink;
    this.opener = opener;
    // A courier that is paused or cut off must give way to another.
    store.session().endingWhenSilent(120);
  }

  /**
   * Returns at once if another courier serves the sink.
   *
   * @param stays whether to go on, given how long there has been no work
   */
  void run(Predicate<Duration> stays) throws InterruptedException {
    if (!outbox.lock(mirror)) {
      return;
    }
    try {
      Instant busyAt = Instant.now();
      for (Duration idle = Duration.ZERO;
          stays.test(idle);
          idle = Duration.between(busyAt, Instant.now())) {
        if (advance()) {
          busyAt = Instant.now();
        } else {
          Thread.sleep(Math.min(200, 10 + idle.toMillis() / 10));
        }
      }
    } finally {
      disconnect();
    }
  }

  /** Returns false if there was no work. */
  private boolean advance() throws InterruptedException {
    try {
      if (route == null) {
        route = opener.open(() -> note(""));
      }
      boolean busy = route.advance();
      note("");
      return busy;
    } catch (Route.Outdated e) {
      disconnect();
      return false;
    } catch (RuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      LOG.debug("A delivery failed", e);
      disconnect();
      note(KafkaClients.describe(e).lines().findFirst().orElse(e.getClass().getName()));
      Thread.sleep(RETRY.toMillis());
      return true;
    }
  }

  private void note(String error) {
    if (!error.equals(noted)) {
      outbox.noteError(mirror, error.isEmpty() ? null : error);
      noted = error;
      if (!error.isEmpty()) {
        LOG.warn("{} takes no changes, and is tried again: {}", sink, error);
      }
    }
  }

  private void disconnect() {
    Route open = route;
    route = null;
    if (open != null) {
      open.close();
    }
  }
}
