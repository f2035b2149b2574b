package dev.sluice.bridge.sequence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.lanes.LanePublisher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits what was published together with the bridge's state. The sequencer's lock guards it. */
final class Journal {
  /** How often a position that only passed other tables' transactions is saved. */
  private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /**
   * How soon a transaction follows an append, whose records may be deleted once they are applied.
   */
  private static final long APPEND_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final LanePublisher publisher;
  private final Supplier<List<TableTrack>> tables;

  /** The tables that have left the pipeline since the last commit. */
  private final Map<String, TablesState.Progress> retired = new HashMap<>();

  private final BridgeState.@Nullable TargetServer target;
  private final long stepBytes;
  private final Ticker clock;
  private ResumePoint resume;
  private @Nullable String usedGtids;
  private @Nullable String readGtids;

  /** Absent until this session's first commit. */
  private @Nullable ResumePoint savedResume;

  private final Map<String, TablesState.Progress> savedTables;
  private long savedAtNanos;
  private long commits;
  private final boolean spreadsText;

  /** The position of the last append, unless a transaction has followed it. */
  private @Nullable ResumePoint appended;

  private long steps;
  private volatile Milestones milestones;
  private volatile List<Mark> published;

  Journal(
      LanePublisher publisher,
      Supplier<List<TableTrack>> tables,
      SavedState saved,
      Retention retention,
      Ticker clock) {
    this.clock = clock;
    this.publisher = publisher;
    this.tables = tables;
    this.target = saved.bridge().target();
    this.stepBytes = Milestones.stepBytes(retention);
    this.resume = saved.bridge().resume();
    this.usedGtids = saved.bridge().usedGtids();
    this.readGtids = saved.bridge().readGtids();
    this.published = saved.bridge().marks();
    this.savedTables =
        new HashMap<>(Maps.transformValues(saved.tables().tables(), TablesState.Progress::left));
    this.milestones = saved.milestones();
    this.commits = saved.bridge().commits();
    this.spreadsText = saved.bridge().spreadsText();
  }

  /** Any thread may ask. */
  List<Mark> published() {
    return published;
  }

  /** Any thread may ask. */
  Milestones milestones() {
    return milestones;
  }

  /** The end of the last transaction that was read. */
  ResumePoint resume() {
    return resume;
  }

  void retire(TableTrack table) {
    retired.put(table.target(), table.progress().left());
  }

  /** Where a table starts that joins the running pipeline. */
  TablesState.Progress progressOf(String target) {
    return retired.getOrDefault(target, savedTables.getOrDefault(target, TablesState.Progress.NEW));
  }

  void reached(ResumePoint boundary) {
    if (usedGtids == null) {
      usedGtids = boundary.gtids();
    }
    resume = boundary;
  }

  /**
   * A transaction concerns some table. Where the GTIDs up to it are not known, its end tells them.
   */
  void used(@Nullable String gtids) {
    usedGtids = gtids;
  }

  /** A table was read, which may have shown transactions that the binlog has yet to bring. */
  void sawSource(Supplier<String> gtids) {
    readGtids = resume.gtids() == null ? null : gtids.get();
  }

  /** Does nothing if there is nothing to save, and spares the transaction where it can. */
  void commit() {
    Map<String, TablesState.Progress> changed = changedTables();
    ResumePoint before = appended == null ? savedResume : appended;
    boolean due = before == null || !changed.isEmpty() || isPositionDue();
    if (!due && !publisher.hasUncommitted()) {
      return;
    }
    List<Mark> marks = publisher.sealAll();
    if (!due && publisher.canAppend()) {
      publisher.append(new Append(published, requireNonNull(before), position(marks)));
      appended = resume;
    } else {
      commits++;
      save(position(marks), changed);
    }
    published = marks;
  }

  private BridgeState position(List<Mark> marks) {
    return new BridgeState(marks, resume, usedGtids, readGtids, target, commits, spreadsText);
  }

  private void save(BridgeState position, Map<String, TablesState.Progress> changed) {
    Map<String, Record> state = new HashMap<>(Map.of(BridgeState.KEY, position));
    if (savedResume == null) {
      state.put(TablesState.KEY, new TablesState(Map.of()));
    }
    changed.forEach((name, progress) -> state.put(TablesState.keyOf(name), progress));
    long stepsNow = publisher.sentBytes() / stepBytes;
    if (stepsNow > steps) {
      milestones = milestones.after(stepsNow - steps, System.currentTimeMillis() + 1);
      steps = stepsNow;
      state.put(Milestones.KEY, milestones);
    }
    publisher.commit(state);
    savedResume = resume;
    savedTables.putAll(changed);
    retired.clear();
    savedAtNanos = clock.read();
    appended = null;
  }

  /** A session's first commit saves every table, also those that have left the file. */
  private Map<String, TablesState.Progress> changedTables() {
    Map<String, TablesState.Progress> changed =
        new HashMap<>(savedResume == null ? savedTables : Map.of());
    changed.putAll(retired);
    for (TableTrack table : tables.get()) {
      TablesState.Progress now = table.progress();
      if (changed.containsKey(table.target())
          || savedResume == null
          || !now.equals(savedTables.get(table.target()))) {
        changed.put(table.target(), now);
      }
    }
    return changed;
  }

  private boolean isPositionDue() {
    long age = clock.read() - savedAtNanos;
    if (appended != null && age > APPEND_NANOS) {
      return true;
    }
    return savedResume != null
        && !resume.equals(savedResume)
        && (age > SAVE_NANOS
            || !resume.fileIdentity().equals(savedResume.fileIdentity())
            || (savedResume.gtids() == null && resume.gtids() != null));
  }
}
