package dev.sluice.bridge.sequence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.lanes.LanePublisher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts binlog rows, copied rows and repairs in one order. Each public method holds the lock, so the
 * binlog is paused while the source is read, and commits before it lets go.
 *
 * <p>The invariant: a row read from the source is no older than any change published before it, and
 * every later change to it is published after it. So the last word on each key is its newest.
 */
public final class Sequencer {
  private static final Logger LOG = LoggerFactory.getLogger(Sequencer.class);

  private interface Step {
    void run() throws InterruptedException;
  }

  private final Lock lock;

  private final LanePublisher publisher;
  private final Disk disk;
  private final Source source;
  private final SourceView view;
  private final ReadHead head = new ReadHead();
  private final Signal signal = new Signal();
  private final Signal deferrals = new Signal();
  private final Ticker clock;
  private final Journal journal;
  private final EventRouter router;
  private final SourceReads reads;
  private volatile List<TableTrack> entries = List.of();
  private volatile List<TableTrack> tables = List.of();

  /** The tables whose events the feed brings; absent until it opens. */
  private @Nullable Set<TableName> subscribed;

  private volatile boolean outgrown;
  private volatile @Nullable RuntimeException failure;
  private int stepsACommit = 1;
  private long steps;

  public Sequencer(
      List<TableEntry> entries,
      SavedState saved,
      Retention retention,
      StatementWrites writes,
      Surroundings around) {
    this.lock = around.pause();
    this.clock = around.clock();
    this.disk = around.disk();
    this.publisher = around.publisher();
    this.source = around.source();
    this.view = new SourceView(source, saved.bridge().resume());
    this.journal = new Journal(publisher, () -> this.entries, saved, retention, clock);
    this.reads = new SourceReads(source, view, journal, () -> tables, clock);
    this.router = new EventRouter(view, journal, writes);
    setEntries(
        entries.stream()
            .map(
                entry ->
                    new TableTrack(
                        entry,
                        saved
                            .tables()
                            .tables()
                            .getOrDefault(entry.name(), TablesState.Progress.NEW),
                        signal,
                        clock))
            .toList());
  }

  /** Every entry: the source's tables, and the JSON topics. */
  public List<TableTrack> entries() {
    return entries;
  }

  /** The entries that read the source's tables. */
  public List<TableTrack> tables() {
    return tables;
  }

  /** The plans that are in force. */
  public List<Publication> publications() {
    return entries.stream().map(TableTrack::publication).filter(Objects::nonNull).toList();
  }

  /** Raised when a table gains or loses a plan, or its rows come into doubt. */
  public Signal signal() {
    return signal;
  }

  /** Raised when rows have been deferred by the bridge. The lanes defer rows without a sign. */
  public Signal deferrals() {
    return deferrals;
  }

  public Disk disk() {
    return disk;
  }

  public ReadHead head() {
    return head;
  }

  /** Each lane's last committed record. */
  public List<Mark> published() {
    return journal.published();
  }

  public Milestones milestones() {
    return journal.milestones();
  }

  /**
   * Has Kafka end a lane's segment, so that the applied records in it can leave the disk.
   *
   * @return false if the sequencer is busy: it may be waiting for the caller to free the disk
   */
  public boolean endSegment(int lane) throws InterruptedException {
    if (!lock.tryLock(1, TimeUnit.SECONDS)) {
      return false;
    }
    try {
      locked(() -> publisher.fill(lane));
      return true;
    } finally {
      lock.unlock();
    }
  }

  /**
   * For a feed that is to be opened between two transactions: where it starts, and which tables it
   * must bring.
   */
  public Subscription subscribe() throws InterruptedException {
    AtomicReference<Subscription> wanted = new AtomicReference<>();
    locked(
        () -> {
          ResumePoint from = journal.resume();
          wanted.set(new Subscription(from, router.watch(tables)));
          subscribed = requireNonNull(wanted.get()).watched();
          outgrown = false;
          // An earlier feed has passed over the new tables' transactions, which a read must see
          // too.
          view.shown(from.position(), from.gtids());
        });
    return requireNonNull(wanted.get());
  }

  /**
   * Whether the feed lacks some table's events. No new plan takes effect until it is opened again.
   */
  public boolean hasOutgrownFeed() {
    return outgrown;
  }

  /** Whether the binlog must wait, because a table without a key holds too much of it. */
  public boolean isFull() {
    return tables.stream()
        .map(TableTrack::publication)
        .anyMatch(publication -> publication != null && publication.keyless().isFull());
  }

  /**
   * Runs these entries from now on. Those that are unchanged go on undisturbed.
   *
   * @param introduce is given each new table before any other thread sees it
   */
  public void reline(List<TableEntry> wanted, Consumer<TableTrack> introduce)
      throws InterruptedException {
    locked(
        () -> {
          Map<String, TableEntry> byName = Maps.uniqueIndex(wanted, TableEntry::name);
          Map<String, TableTrack> staying = new HashMap<>();
          for (TableTrack table : entries) {
            TableEntry next = byName.get(table.target());
            if (next != null && table.follow(next)) {
              staying.put(table.target(), table);
            } else {
              table.retire();
              journal.retire(table);
            }
          }
          List<TableTrack> all = new ArrayList<>();
          for (TableEntry entry : wanted) {
            TableTrack table = staying.get(entry.name());
            if (table == null) {
              table = new TableTrack(entry, journal.progressOf(entry.name()), signal, clock);
              introduce.accept(table);
            }
            all.add(table);
          }
          setEntries(List.copyOf(all));
          rewatch();
          signal.raise();
        });
  }

  /** A stock Canal starts where it likes, so whatever it skipped must be found by comparing. */
  public void distrustFeed() throws InterruptedException {
    head.missesOtherTables();
    locked(
        () -> tables.forEach(table -> table.doubtRows("a stock Canal may have skipped changes")));
  }

  /** Publishes one poll of the feed. */
  public void accept(List<BinlogEvent> events) throws InterruptedException {
    locked(() -> router.route(events));
    head.polled(events);
    Map<TableTrack, Candidate> due = new LinkedHashMap<>();
    for (TableTrack table : entries) {
      Candidate candidate = table.candidate();
      if (candidate != null && hasReadFor(table, candidate.settlesAt())) {
        due.put(table, candidate);
      }
    }
    if (!due.isEmpty()) {
      locked(() -> due.forEach(this::settle));
    }
  }

  /** Whether the binlog has been read up to a goal. A JSON topic has no need of that. */
  public boolean hasReadFor(TableTrack table, Goal goal) {
    return table.entry().readsTopic() || head.reached(goal);
  }

  /** Makes sure that the feed brings the events of the tables that cascade into this one. */
  public void watchParents(TableTrack table, List<Parent> parents) throws InterruptedException {
    locked(
        () -> {
          table.setParents(parents);
          if (router.missesParentOf(table)) {
            rewatch();
          }
        });
  }

  /** Says whether the source has a setting under which its binlog may be missing changes. */
  public void setBlind(boolean blind) throws InterruptedException {
    locked(() -> tables.forEach(table -> table.setBlind(blind)));
  }

  /**
   * Offers a plan for a table in doubt.
   *
   * @param columnDoubts the table's count from before its schema was read
   * @param mended whether the table's stop, if any, is known to be over
   */
  public void offer(TableTrack table, long columnDoubts, Candidate candidate, boolean mended)
      throws InterruptedException {

    locked(
        () -> {
          boolean follows = table.planned(candidate, columnDoubts, publisher);
          if (table.columnDoubts() != columnDoubts) {
            return;
          }
          if (mended && !table.stopReason().isEmpty()) {
            LOG.info("{}: resuming", table.target());
            table.setStopReason("");
          }
          if (follows) {
            table.resume(source);
          } else {
            table.await(candidate);
          }
        });
  }

  /** Takes the plan that a table last ran under, before the feed opens. */
  public void recall(TableTrack table, Plan previous) {
    table.recall(previous, publisher);
  }

  /** Has the table planned again. Its changes wait meanwhile. */
  public void doubtColumns(TableTrack table) throws InterruptedException {
    locked(table::doubtColumns);
  }

  /** Says that a table's target is about to be altered in a way that a scan must follow. */
  public void expectScan(TableTrack table) throws InterruptedException {
    locked(() -> table.dropFooting(TableTrack.CHANGED));
  }

  /** Has all of the table compared. */
  public void doubtRows(TableTrack table, String reason) throws InterruptedException {
    locked(() -> table.doubtRows(reason));
  }

  /** Has the table planned again, and then compared. */
  public void doubtAll(TableTrack table, String reason) throws InterruptedException {
    locked(() -> table.loseFooting(reason));
  }

  public void stop(TableTrack table, String reason) throws InterruptedException {

    locked(
        () -> {
          table.doubtColumns();
          table.setStopReason(reason);
        });
  }

  /** A paused table has no plan in force, so its changes wait. */
  public void setPaused(TableTrack table, boolean paused) throws InterruptedException {
    LOG.info("{}: {}", table.target(), paused ? "paused" : "resuming");
    locked(() -> table.setPaused(paused));
  }

  /**
   * Publishes the next chunks of a first copy, up to about this many rows, and returns how many.
   */
  @CanIgnoreReturnValue
  public long copySome(Publication publication, int mostRows) throws InterruptedException {
    AtomicLong rows = new AtomicLong();
    locked(() -> rows.set(reads.copy(publication, mostRows)));
    return rows.get();
  }

  /**
   * Takes one step in comparing or copying a table without a key.
   *
   * @return the step's answer, or false if the plan has ended
   */
  @CanIgnoreReturnValue
  public boolean withKeyless(Publication publication, Predicate<KeylessRows> step)
      throws InterruptedException {
    AtomicBoolean answer = new AtomicBoolean();
    locked(() -> answer.set(publication.isCurrent() && step.test(publication.keyless())));
    return answer.get();
  }

  /**
   * Publishes these keys' rows as the source has them now, or defers them if it cannot be read.
   *
   * @return false, with nothing done, if the plan has ended
   */
  @CanIgnoreReturnValue
  public boolean refresh(Publication publication, List<Key> keys) throws InterruptedException {
    AtomicBoolean taken = new AtomicBoolean();
    locked(
        () -> {
          if (publication.isCurrent()) {
            publication.markStale(keys);
            taken.set(true);
          }
        });
    return taken.get();
  }

  /**
   * Publishes the changes that each range of a JSON topic's messages gave, unless the plan has
   * ended.
   */
  public void publish(Publication publication, Map<MessageRange, List<Change>> ranges)
      throws InterruptedException {
    locked(
        () -> {
          if (publication.isCurrent()) {
            ranges.forEach(publication::publish);
          }
        });
  }

  /** Deletes rows that no source table has, in order with all else, under a plan of their own. */
  public void evict(Plan plan, List<Key> keys) throws InterruptedException {
    locked(
        () -> {
          LanePublisher.Outlet outlet = publisher.open(plan);
          keys.forEach(key -> outlet.add(Change.voided(key, plan)));
        });
  }

  /**
   * Moves a reconcile past one chunk, unless the plan has ended.
   *
   * @param doubts the table's count from before the chunk was read
   * @param last the chunk's last key, or null at the end of a lap
   */
  public void scanned(Publication publication, long doubts, @Nullable Key last, long rows)
      throws InterruptedException {
    locked(
        () -> {
          if (publication.isCurrent()) {
            publication.table().scanned(publication.plan(), doubts, last, rows);
          }
        });
  }

  /** Ends a search for orphans that began when the table had this many doubts about them. */
  public void checkedOrphans(Publication publication, long doubts, long beganNanos)
      throws InterruptedException {
    locked(
        () -> {
          if (publication.isCurrent()) {
            publication.table().doubts().checkedOrphans(doubts, beganNanos);
            publication.table().setActivity("");
          }
        });
  }

  /** Returns once a SELECT sees everything that was read from the binlog before the call. */
  public void awaitVisible() throws InterruptedException {
    locked(view::awaitVisible);
  }

  /** Each change to these keys is either visible when this returns, or noted by the watch. */
  public KeyWatch watchKeys(Publication publication, List<Key> keys) throws InterruptedException {
    KeyWatch watch = publication.watch(keys);
    awaitVisible();
    return watch;
  }

  /** Saves the state that the session starts from. */
  public void commit() throws InterruptedException {
    locked(() -> {});
  }

  /**
   * Lets this many steps share a Kafka transaction, until it is set to 1 again. Only for tables
   * that have never run, before the binlog is opened: a crash then loses nothing but their plans.
   */
  public void commitEvery(int count) throws InterruptedException {
    locked(() -> stepsACommit = count);
  }

  /** Refuses all further work. */
  public void halt() {
    failure = new StartOver("the session has ended");
  }

  private void setEntries(List<TableTrack> all) {
    entries = all;
    tables = all.stream().filter(each -> !each.entry().readsTopic()).toList();
  }

  private void rewatch() {
    Set<TableName> brought = subscribed;
    outgrown = brought != null && !brought.containsAll(router.watch(tables));
  }

  private void settle(TableTrack table, Candidate candidate) {
    if (candidate.equals(table.candidate()) && !outgrown) {
      table.settle(candidate, publisher, source);
    }
  }

  /**
   * After a failure, what was sent and what is in memory no longer agree, so nothing more is done.
   */
  private void locked(Step step) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      RuntimeException earlier = failure;
      if (earlier != null) {
        throw earlier;
      }
      step.run();
      reads.refreshStaleKeys();
      if (++steps % stepsACommit == 0) {
        journal.commit();
      }
      if (publisher.takeDeferred()) {
        deferrals.raise();
      }
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    } catch (InterruptedException e) {
      halt();
      throw e;
    } finally {
      lock.unlock();
    }
  }
}
