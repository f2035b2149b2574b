package dev.sluice.bridge.sequence;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.lanes.LanePublisher;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's state. Only the sequencer changes it, under its lock, unless a method says otherwise.
 * Any thread may read it.
 *
 * <p>A table with a publication has its row events published. One with only a {@link Footing} has
 * their keys deferred. One with neither has them discarded, and a scan follows its next plan.
 */
public final class TableTrack {
  static final String CHANGED = "its rules, its columns or its target have changed";

  private final String target;
  private final Ticker clock;
  private final Signal signal;
  private final Doubts doubts;
  private final Arrears arrears;
  private final AtomicLong columnDoubts = new AtomicLong();
  private final AtomicLong wrongRows = new AtomicLong();
  private final ColumnHistory history;
  private volatile TableEntry entry;
  private volatile @Nullable Publication publication;
  private volatile @Nullable Footing footing;
  private volatile @Nullable Candidate candidate;
  private volatile boolean fresh;
  private volatile boolean paused;

  private volatile boolean blind;
  private volatile boolean retired;
  private volatile List<Parent> parents = List.of();
  private volatile String stopReason = "";
  private volatile String activity = "";

  /** Whether part of a transaction is published that would count twice if it were read again. */
  private boolean midway;

  /** The footing as it is saved. Its plan is at hand only after {@link #recall}. */
  private String footingId;

  private Drift drift;

  /** Why the table lost its footing. */
  private String lossReason = "";

  TableTrack(TableEntry entry, TablesState.Progress saved, Signal signal, Ticker clock) {
    this.entry = entry;
    this.target = entry.name();
    this.clock = clock;
    this.signal = signal;
    this.doubts = new Doubts(saved, clock);
    this.arrears = new Arrears(clock);
    this.fresh = saved.fresh();
    this.history = new ColumnHistory(saved.seenDdl());
    this.footingId = saved.planId();
    this.drift = Objects.requireNonNullElse(saved.drift(), Drift.NONE);
  }

  public TableEntry entry() {
    return entry;
  }

  public String target() {
    return target;
  }

  public @Nullable Publication publication() {
    return publication;
  }

  public Doubts doubts() {
    return doubts;
  }

  public Arrears arrears() {
    return arrears;
  }

  /** Rises with each doubt about the columns, which voids any plan made before it. */
  public long columnDoubts() {
    return columnDoubts.get();
  }

  /** How many rows reconciles have found wrong or in flight in this session. */
  public long wrongRows() {
    return wrongRows.get();
  }

  /** Any thread may call it. */
  public void countWrongRows(int rows) {
    wrongRows.addAndGet(rows);
  }

  public boolean isFresh() {
    return fresh;
  }

  public String stopReason() {
    return stopReason;
  }

  /** Says how far a copy or a comparison is. Any thread may call it. */
  public void setActivity(String activity) {
    this.activity = activity;
  }

  public SeenDdl seenDdl() {
    return history.ddl();
  }

  /** The plan that the target's rows are right by, unless changes were discarded. */
  public Optional<Plan> followedPlan() {
    return Optional.ofNullable(footing).map(Footing::plan);
  }

  /** The harmless statements since that plan. */
  public Drift drift() {
    return Optional.ofNullable(footing).map(Footing::drift).orElse(Drift.NONE);
  }

  /** When the oldest change came that was set aside, and that the target may still lack. */
  public Optional<Long> behindSinceNanos() {
    return Stream.of(doubts.behindSinceNanos(), arrears.sinceNanos())
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder());
  }

  public boolean needsPlan() {
    return publication == null && candidate == null && !paused && !retired;
  }

  /** Whether it has left the pipeline. */
  public boolean isRetired() {
    return retired;
  }

  public boolean isPaused() {
    return paused;
  }

  /** Whether it has a plan in force, and is owed no scan. */
  public boolean isCalm() {
    return publication != null && doubts.isEmpty();
  }

  public TableReport report() {
    Scan scan = doubts.scan();
    String stopped = stopReason.isEmpty() ? arrears.stopReason() : stopReason;
    TableReport.State state;
    if (paused) {
      state = TableReport.State.PAUSED;
    } else if (!stopped.isEmpty()) {
      state = TableReport.State.STOPPED;
    } else if (publication == null) {
      state = TableReport.State.SETTLING;
    } else if (scan != null && scan.copying()) {
      state = TableReport.State.COPYING;
    } else {
      state = doubts.isEmpty() ? TableReport.State.LIVE : TableReport.State.RECONCILING;
    }
    String detail =
        Stream.of(activity, arrears.describe())
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
    return new TableReport(
        target(),
        entry.from(),
        state,
        stopped.isEmpty() || paused ? detail : stopped,
        behindSinceNanos()
            .map(since -> TimeUnit.NANOSECONDS.toSeconds(clock.read() - since))
            .orElse(0L),
        followedPlan().map(this::unapplied).orElse(List.of()),
        doubts.passes());
  }

  private List<String> unapplied(Plan plan) {
    RuleSet written = entry.rules();
    return Stream.concat(
            written.keep().stream()
                .filter(rule -> !plan.rules().keep().contains(rule))
                .map(rule -> "keep " + rule.name()),
            written.set().stream()
                .filter(rule -> !plan.rules().set().contains(rule))
                .map(rule -> "set " + rule.name()))
        .toList();
  }

  TablesState.Progress progress() {
    return new TablesState.Progress(
        footingId,
        drift,
        fresh,
        doubts.scan(),
        blind || midway || holdsEvents(),
        doubts.hasOrphans(),
        history.ddl(),
        null,
        null);
  }

  private boolean holdsEvents() {
    Publication present = publication;
    return present != null && present.keyless().isBusy();
  }

  void setMidway(boolean now) {
    midway = now;
  }

  /** Takes another version of its entry, unless that reads or writes another table. */
  boolean follow(TableEntry next) {
    TableEntry before = entry;
    if (!next.from().equals(before.from())
        || !next.to().equals(before.to())
        || (next.readsTopic()
            ? !next.origin().equals(before.origin())
            : !next.origin().getClass().equals(before.origin().getClass()))) {
      return false;
    }
    entry = next;
    if (!next.meaning().equals(before.meaning())
        || !next.descent().binding().equals(before.descent().binding())) {
      doubtColumns();
    }
    return true;
  }

  void retire() {
    retired = true;
    loseFooting("it has left the pipeline");
  }

  /** Notes what a statement renamed. It follows the doubt that the same statement raised. */
  void note(UnaryOperator<SeenDdl> renames) {
    history.note(columnDoubts(), renames);
  }

  ColumnHistory history() {
    return history;
  }

  /** For a table that has never run: takes the binlog's end before its source is first read. */
  public void beginAt(BinlogPosition end) {
    history.beginAt(end);
  }

  /** Takes the plan that it last ran under, before the feed opens. */
  void recall(Plan previous, LanePublisher publisher) {
    history.recall(previous);
    if (previous.name().equals(target()) && previous.id().equals(footingId)) {
      stand(previous, drift, publisher);
    } else {
      footingId = "";
      drift = Drift.NONE;
    }
  }

  /** While the binlog may be missing changes, a reconcile is owed, also after a restart. */
  void setBlind(boolean now) {
    if (blind && !now) {
      doubtRows("the source's binlog may have missed changes");
    }
    blind = now;
  }

  /** The tables that cascade into this one: by its footing, and as its source was last read. */
  Set<TableName> parents() {
    return Stream.concat(
            parents.stream(), followedPlan().stream().flatMap(plan -> plan.parents().stream()))
        .map(Parent::table)
        .collect(toSet());
  }

  void setParents(List<Parent> now) {
    parents = now;
  }

  @Nullable Footing footing() {
    return footing;
  }

  @Nullable Candidate candidate() {
    return candidate;
  }

  /**
   * The target has been shaped for a plan, which was begun at this many column doubts.
   *
   * @return whether the table has kept its footing
   */
  boolean planned(Candidate made, long upToDoubts, LanePublisher publisher) {
    history.planned(made, upToDoubts);
    boolean follows = made.follows() != null && followedPlan().equals(Optional.of(made.follows()));
    if (follows
        && doubts.hasOrphans()
        && !foreignKeys(made.plan()).containsAll(foreignKeys(requireNonNull(made.follows())))) {
      doubtRows("a foreign key was dropped before its cascade had been followed");
    }
    if (follows) {
      stand(made.plan(), drift.beyond(made.drift()), publisher);
    } else if (footing != null) {
      dropFooting(CHANGED);
    }
    return follows;
  }

  private static List<ForeignKey> foreignKeys(Plan plan) {
    return new ForeignKeys(plan).links().stream().map(ForeignKeys.Link::key).toList();
  }

  /** Goes on under the footing's plan. */
  void resume(Source source) {
    Footing present = requireNonNull(footing);
    doubts.under(present.plan(), true);
    activity = "";
    publication = new Publication(this, present, source);
    signal.raise();
  }

  void await(Candidate next) {
    footingId = "";
    candidate = next;
  }

  /** Puts a candidate in force, with the scan that makes up for all that was discarded. */
  void settle(Candidate settled, LanePublisher publisher, Source source) {
    if (fresh && settled.targetEmpty()) {
      doubts.copyAll();
    } else {
      doubts.doubtRows(
          lossReason.isEmpty() ? "the target may have rows of an earlier run" : lossReason);
    }
    doubts.under(settled.plan(), false);
    fresh = false;
    lossReason = "";
    candidate = null;
    stand(settled.plan(), Drift.NONE, publisher);
    resume(source);
  }

  void doubtRows(String reason) {
    doubts.doubtRows(reason);
    signal.raise();
  }

  void doubtOrphans() {
    doubts.doubtOrphans();
    signal.raise();
  }

  /** Ends the plan in force. The table keeps its footing. */
  void doubtColumns() {
    if (holdsEvents()) {
      doubts.doubtRows("its plan ended while its changes were held");
    }
    Publication ending = publication;
    if (ending != null) {
      ending.deferStaleKeys();
    }
    columnDoubts.incrementAndGet();
    publication = null;
    candidate = null;
    activity = "";
    signal.raise();
  }

  /** A harmless statement has changed the table, or one of its parents. */
  void altered(Drift.Logged statement) {
    Footing before = footing;
    if (before != null) {
      Footing after = before.after(statement);
      drift = after.drift();
      footing = after;
    }
    doubts.fallBehind();
    doubtColumns();
  }

  /** Changes were discarded, or will be, so only a scan can make the target right. */
  void loseFooting(String reason) {
    dropFooting(reason);
    doubtColumns();
  }

  void setPaused(boolean now) {
    paused = now;
    stopReason = "";
    doubtColumns();
  }

  void setStopReason(String reason) {
    stopReason = reason;
  }

  /** See {@link Doubts#scanned}. */
  void scanned(Plan plan, long doubtsBefore, @Nullable Key last, long read) {
    doubts.scanned(plan, doubtsBefore, last, read);
    if (last == null) {
      stopReason = "";
      activity = "";
    }
  }

  private void stand(Plan plan, Drift since, LanePublisher publisher) {
    footingId = plan.id();
    drift = since;
    footing = new Footing(plan, since, Suppliers.memoize(() -> publisher.open(plan)));
  }

  void dropFooting(String reason) {
    lossReason = lossReason.isEmpty() ? reason : lossReason;
    footing = null;
    footingId = "";
    drift = Drift.NONE;
    doubts.fallBehind();
  }
}
