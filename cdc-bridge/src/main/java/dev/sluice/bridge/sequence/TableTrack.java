package dev.sluice.bridge.sequence;

import com.google.common.base.Ticker;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.report.TableReport;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One table's state. Only the sequencer changes it, under its lock; any thread may read it.
 *
 * <p>Without a publication the table's columns are in doubt: its rows are discarded, and the copy
 * or reconcile that follows the next plan makes up for them.
 */
public final class TableTrack {
  private final TableEntry entry;
  private final Signal signal;
  private final Ticker clock;
  private final AtomicLong columnDoubts = new AtomicLong();
  private final AtomicLong rowDoubts = new AtomicLong();
  private final AtomicLong passes = new AtomicLong();
  private final AtomicLong wrongRows = new AtomicLong();
  private volatile long reconciledDoubts;
  private volatile @Nullable Publication publication;
  private volatile @Nullable Candidate candidate;
  private volatile TablesState.@Nullable Copy copy;
  private volatile boolean fresh;
  private volatile boolean paused;
  private final NavigableMap<Long, UnaryOperator<SeenDdl>> renamesByDoubt = new TreeMap<>();
  private volatile SeenDdl ddl;
  private volatile @Nullable Plan lastPlan;
  private volatile @Nullable BinlogPosition firstPlannedAt;
  private volatile boolean blind;
  private volatile List<Parent> parents = List.of();
  private volatile String stopReason = "";
  private volatile String activity = "";

  /** The plan that fitted the binlog at the resume point, until the first doubt. */
  private volatile String resumablePlanId;

  /** The first of the changes that were set aside for a copy or a reconcile, if there are any. */
  private volatile @Nullable Long behindSinceNanos;

  TableTrack(TableEntry entry, TablesState.Progress saved, Signal signal, Ticker clock) {
    this.clock = clock;
    this.entry = entry;
    this.signal = signal;
    this.fresh = saved.fresh();
    this.ddl = saved.seenDdl();
    this.copy = saved.copy();
    this.resumablePlanId = saved.planId();
    this.rowDoubts.set(saved.reconcile() ? 1 : 0);
    if (saved.reconcile() || saved.copy() != null) {
      setAside();
    }
  }

  public TableEntry entry() {
    return entry;
  }

  public String target() {
    return entry.name();
  }

  public @Nullable Publication publication() {
    return publication;
  }

  /** Rises with each doubt about the columns, which voids any plan made before it. */
  public long columnDoubts() {
    return columnDoubts.get();
  }

  /** Rises with each doubt about the rows; a reconcile answers those raised before it began. */
  public long rowDoubts() {
    return rowDoubts.get();
  }

  /** How many reconciles have ended in this session. */
  public long passes() {
    return passes.get();
  }

  /** How many rows reconciles have found wrong or in flight in this session. */
  public long wrongRows() {
    return wrongRows.get();
  }

  public void countWrongRows(int rows) {
    wrongRows.addAndGet(rows);
  }

  public boolean isFresh() {
    return fresh;
  }

  public TablesState.@Nullable Copy copy() {
    return copy;
  }

  public String stopReason() {
    return stopReason;
  }

  /** Says how far a copy or a comparison is. */
  public void setActivity(String activity) {
    this.activity = activity;
  }

  public SeenDdl seenDdl() {
    return ddl;
  }

  /** When the oldest change came that was set aside, and that the target may still lack. */
  public Optional<Long> behindSinceNanos() {
    return Optional.ofNullable(behindSinceNanos);
  }

  public boolean needsPlan() {
    return publication == null && candidate == null && !paused;
  }

  public boolean isPaused() {
    return paused;
  }

  public boolean needsReconcile() {
    return publication != null && copy == null && rowDoubts() > reconciledDoubts;
  }

  /** Whether the binlog's rows alone keep the target right. */
  public boolean isCalm() {
    return publication != null && copy == null && rowDoubts() == reconciledDoubts;
  }

  public TableReport report() {
    Publication current = publication;
    TableReport.State state;
    if (paused) {
      state = TableReport.State.PAUSED;
    } else if (!stopReason.isEmpty()) {
      state = TableReport.State.STOPPED;
    } else if (current == null) {
      state = TableReport.State.SETTLING;
    } else if (copy != null) {
      state = TableReport.State.COPYING;
    } else {
      state = isCalm() ? TableReport.State.LIVE : TableReport.State.RECONCILING;
    }
    return new TableReport(
        target(), entry.from(), state, stopReason.isEmpty() ? activity : stopReason, passes.get());
  }

  TablesState.Progress progress() {
    Publication current = publication;
    return new TablesState.Progress(
        current == null ? resumablePlanId : current.planId(),
        fresh,
        copy,
        blind || rowDoubts() > reconciledDoubts,
        ddl,
        null);
  }

  /** Notes what a statement renamed. It follows the doubt that the same statement raised. */
  void note(UnaryOperator<SeenDdl> renames) {
    ddl = renames.apply(ddl);
    renamesByDoubt.merge(
        columnDoubts(), renames, (first, next) -> seen -> next.apply(first.apply(seen)));
  }

  /** The columns that no entry would mind receiving from this table, unless that is all of them. */
  Optional<List<String>> harmlessColumns() {
    Plan plan = lastPlan;
    return plan == null ? Optional.empty() : ddl.harmlessUnder(plan);
  }

  boolean hides() {
    Plan plan = lastPlan;
    return plan != null && !plan.copiesEveryColumn();
  }

  /** Whether a statement came before the table's first plan, so that its renames are no news. */
  boolean isBeforeFirstPlan(BinlogPosition statement) {
    BinlogPosition first = firstPlannedAt;
    return first != null && first.reached(statement);
  }

  /** For a table that has never run: takes the binlog's end before its source is first read. */
  public void beginAt(BinlogPosition end) {
    firstPlannedAt = end;
  }

  /** Takes the plan that it last ran under, before the feed opens. */
  public void recall(Plan previous) {
    lastPlan = previous;
  }

  /** A change will reach the target only through a copy or a reconcile. */
  void setAside() {
    if (behindSinceNanos == null) {
      behindSinceNanos = clock.read();
    }
  }

  /** While the binlog may be missing changes, a reconcile is owed, also after a restart. */
  void setBlind(boolean now) {
    if (blind && !now) {
      doubtRows();
    }
    blind = now;
  }

  /** The tables that cascade into this one, as its source was last read. */
  List<Parent> parents() {
    return parents;
  }

  void setParents(List<Parent> now) {
    parents = now;
  }

  /**
   * The renames up to this many doubts have gone into a plan. Later ones are still to be followed.
   */
  void planned(Candidate made, long doubts) {
    renamesByDoubt.headMap(doubts, true).clear();
    SeenDdl left = made.ddl().beyond(made.plan().source());
    for (UnaryOperator<SeenDdl> later : renamesByDoubt.values()) {
      left = later.apply(left);
    }

    lastPlan = made.plan();
    ddl = left;
  }

  @Nullable Candidate candidate() {
    return candidate;
  }

  /** Whether the table goes on under this plan from the saved position, with no reconcile. */
  public boolean canResume(Plan plan) {
    return resumablePlanId.equals(plan.id());
  }

  void resume(Publication resumed) {
    publication = resumed;
    signal.raise();
  }

  void await(Candidate next) {
    resumablePlanId = "";
    candidate = next;
  }

  void settle(Publication settled, boolean targetEmpty) {
    boolean copying = fresh && targetEmpty;
    copy = copying ? TablesState.Copy.START : null;
    reconciledDoubts = rowDoubts();
    if (!copying) {
      doubtRows();
    }
    fresh = false;
    setAside();
    publication = settled;
    candidate = null;
    signal.raise();
  }

  void doubtRows() {
    setAside();
    rowDoubts.incrementAndGet();
    signal.raise();
  }

  void doubtColumns() {
    columnDoubts.incrementAndGet();
    resumablePlanId = "";
    publication = null;
    candidate = null;
    copy = null;
    activity = "";
    signal.raise();
  }

  void setPaused(boolean now) {
    paused = now;
    stopReason = "";
    doubtColumns();
  }

  void setStopReason(String reason) {
    stopReason = reason;
  }

  void copied(TablesState.@Nullable Copy progress) {
    copy = progress;
    if (isCalm()) {
      behindSinceNanos = null;
    }
    signal.raise();
  }

  void reconciled(long doubts, long beganNanos) {
    reconciledDoubts = doubts;
    behindSinceNanos = isCalm() ? null : beganNanos;
    stopReason = "";
    passes.incrementAndGet();
  }
}
