package dev.sluice.topology.courier;

import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.store.Parcel;
import dev.sluice.store.SinkWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one sink its parcels until none has come for a while. While the sink is down they wait in
 * the outbox, and no lane waits with them.
 */
final class Courier {
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
  private static final Duration IDLE = Duration.ofMinutes(1);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** Connects to a sink. */
  interface Opener {
    SinkWriter open(Sink sink) throws InterruptedException;
  }

  private final Outbox outbox;
  private final String mirror;
  private final Opener opener;
  private @Nullable SinkWriter target;

  /** What the outbox says of the sink, or null until this courier has told it. */
  private @Nullable String noted;

  Courier(Store store, String mirror, Opener opener) {
    this.outbox = store.outbox();
    this.mirror = mirror;
    this.opener = opener;
    // A courier that is paused or cut off must give way to another.
    store.session().endingWhenSilent(120);
  }

  /** Returns at once if another courier serves the sink. */
  void run() throws InterruptedException {
    if (!outbox.lock(mirror)) {
      return;
    }
    try {
      Instant busyAt = Instant.now();
      while (Instant.now().isBefore(busyAt.plus(IDLE))) {
        List<Outbox.Row> rows = outbox.oldest(mirror);
        if (rows.isEmpty()) {
          Thread.sleep(Math.min(200, 10 + Duration.between(busyAt, Instant.now()).toMillis() / 10));
        } else {
          deliver(rows.stream().map(Outbox.Row::parcel).toList());
          busyAt = Instant.now();
        }
      }
    } finally {
      disconnect();
    }
  }

  private void deliver(List<Parcel> parcels) throws InterruptedException {
    Parcel last = Iterables.getLast(parcels);
    Sink sink = last.layout().sink();
    try {
      if (target == null) {
        target = opener.open(sink);
      }
      target.deliver(parcels);
    } catch (RuntimeException e) {
      LOG.debug("A delivery failed", e);
      disconnect();
      note(sink, KafkaClients.describe(e).lines().findFirst().orElse(e.getClass().getName()));
      Thread.sleep(RETRY.toMillis());
      return;
    }
    note(sink, "");
    outbox.removeUpTo(mirror, last.id());
  }

  private void note(Sink sink, String error) {
    if (!error.equals(noted)) {
      if (!error.isEmpty()) {
        LOG.warn("{} takes no changes, and is tried again: {}", sink, error);
      }
      outbox.noteError(mirror, error.isEmpty() ? null : error);
      noted = error;
    }
  }

  private void disconnect() {
    SinkWriter open = target;
    target = null;
    if (open != null) {
      open.close();
    }
  }
}
