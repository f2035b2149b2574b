package dev.sluice.bridge.sequence;

import com.google.common.base.Ticker;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The scans that one table is owed. Only the sequencer changes it, under its lock; any thread may
 * read it.
 */
public final class Doubts {
  private final Ticker clock;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong orphans = new AtomicLong();
  private final AtomicLong passes = new AtomicLong();
  private volatile long checkedOrphans;
  private volatile @Nullable Scan scan;

  /** The oldest change that only a scan will bring to the target. */
  private volatile @Nullable Long behindSinceNanos;

  /** When the scan was last at the table's start. */
  private @Nullable Long lapBeganNanos;

  Doubts(TablesState.Progress saved, Ticker clock) {
    this.clock = clock;
    this.scan = saved.unfinished();
    if (saved.reconcile()) {
      doubtRows("changes may have been missed before the last start");
    }
    if (saved.orphans()) {
      doubtOrphans();
    }
    if (scan != null) {
      fallBehind();
    }
  }

  /** Rises with each doubt about all rows. */
  public long rows() {
    return rows.get();
  }

  /** Rises with each cascade that may have come through other tables. */
  public long orphans() {
    return orphans.get();
  }

  /** How many times a reconcile has reached the end of a lap in this session. */
  public long passes() {
    return passes.get();
  }

  /** The first copy or the reconcile that is under way, or owed. */
  public @Nullable Scan scan() {
    return scan;
  }

  public boolean hasOrphans() {
    return orphans() > checkedOrphans;
  }

  boolean isEmpty() {
    return scan == null && !hasOrphans();
  }

  Optional<Long> behindSinceNanos() {
    return Optional.ofNullable(behindSinceNanos);
  }

  void fallBehind() {
    if (behindSinceNanos == null) {
      behindSinceNanos = clock.read();
    }
  }

  void doubtRows(String reason) {
    Scan before = scan;
    scan = before == null ? Scan.whole(reason) : before.doubted(reason);
    rows.incrementAndGet();
    fallBehind();
  }

  void doubtOrphans() {
    orphans.incrementAndGet();
    fallBehind();
  }

  /** An empty target needs only a copy. */
  void copyAll() {
    scan = Scan.FIRST_COPY;
    checkedOrphans = orphans();
    fallBehind();
  }

  /** A plan takes effect. */
  void under(Plan plan, boolean sameKeys) {
    Scan before = scan;
    scan = before == null ? null : before.under(plan, sameKeys);
    catchUp();
  }

  /**
   * One chunk is done, which was begun when there had been this many doubts.
   *
   * @param last its last key, or null at the end of a lap
   */
  void scanned(Plan plan, long doubts, @Nullable Key last, long read) {
    Scan before = scan;
    if (before == null) {
      return;
    }
    if (last == null && !before.copying()) {
      passes.incrementAndGet();
    }
    if (last == null && before.until() == null && doubts == rows()) {
      // A whole lap has answered every doubt from before it began.
      behindSinceNanos = lapBeganNanos == null ? behindSinceNanos : lapBeganNanos;
    }
    lapBeganNanos = last == null ? (Long) clock.read() : lapBeganNanos;
    scan = before.under(plan, true).advanced(last, read, doubts != rows());
    catchUp();
  }

  /** The cascades up to this count are followed. */
  void checkedOrphans(long count, long beganNanos) {
    checkedOrphans = count;
    behindSinceNanos = scan == null ? (Long) beganNanos : behindSinceNanos;
    catchUp();
  }

  private void catchUp() {
    if (isEmpty()) {
      behindSinceNanos = null;
      lapBeganNanos = null;
    }
  }
}
