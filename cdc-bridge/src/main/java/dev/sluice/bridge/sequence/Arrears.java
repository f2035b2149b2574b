package dev.sluice.bridge.sequence;

import com.google.common.base.Ticker;
import dev.sluice.database.store.Deferrals;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What waits for one table to be read again, as the bridge last saw it. Thread-safe. */
public final class Arrears {
  /** A shorter wait is part of any migration, and not worth a word. */
  private static final Duration NOTICEABLE = Duration.ofSeconds(2);

  private static final Duration STOPPED = Duration.ofSeconds(30);

  private static final int SWAMPED_VALUES = 100_000;

  private final Ticker clock;
  private Deferrals.@Nullable Summary waiting;
  private long sinceNanos;
  private @Nullable Long sourceLockedNanos;

  Arrears(Ticker clock) {
    this.clock = clock;
  }

  /** Takes what the sluice database has now, or null for nothing. */
  public synchronized void saw(Deferrals.@Nullable Summary summary) {
    waiting = summary;
    sinceNanos =
        summary == null ? 0 : clock.read() - TimeUnit.MILLISECONDS.toNanos(summary.ageMillis());
  }

  /** Whether the lanes defer all of the table's changes. */
  public synchronized boolean isHeld() {
    return waiting != null && waiting.hold() != null;
  }

  /** Whether a scan should wait, because its rows would only be deferred. */
  public synchronized boolean isSwamped() {
    return waiting != null && (waiting.hold() != null || waiting.values() > SWAMPED_VALUES);
  }

  /** While this is set, the sequencer does not try to read the table. */
  public synchronized boolean isSourceLocked() {
    return sourceLockedNanos != null;
  }

  public synchronized void setSourceLocked(boolean locked) {
    sourceLockedNanos =
        locked ? Objects.requireNonNullElseGet(sourceLockedNanos, clock::read) : null;
  }

  synchronized Optional<Long> sinceNanos() {
    return waiting == null ? Optional.empty() : Optional.of(sinceNanos);
  }

  synchronized String describe() {
    if (sourceLockedNanos != null) {
      return "its source table is locked, so it cannot be read";
    }
    if (waiting == null || !hasLasted(sinceNanos, NOTICEABLE)) {
      return "";
    }
    String what =
        waiting.whole()
            ? "its changes wait"
            : String.format(Locale.ROOT, "%,d change(s) wait", waiting.values());
    Deferrals.Hold hold = waiting.hold();
    return what
        + (hold == null
            ? " to be read again"
            : switch (hold) {
              case LOCKED -> ", because its target is locked";
              case OUTBOX_FULL -> ", because its sink is behind";
            });
  }

  /** Says so if someone else's lock has held the table up for long. */
  synchronized String stopReason() {
    boolean target =
        waiting != null
            && waiting.hold() == Deferrals.Hold.LOCKED
            && hasLasted(sinceNanos, STOPPED);
    return target || (sourceLockedNanos != null && hasLasted(sourceLockedNanos, STOPPED))
        ? "Its "
            + (target ? "target" : "source table")
            + " has been locked for over 30 s. End the transaction or the LOCK TABLES that holds it; the table then resumes by itself."
        : "";
  }

  private boolean hasLasted(long since, Duration time) {
    return clock.read() - since > time.toNanos();
  }
}
