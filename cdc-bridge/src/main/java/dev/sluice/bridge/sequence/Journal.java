package dev.sluice.bridge.sequence;

import com.google.common.collect.Maps;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.lanes.LanePublisher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Commits what was published together with the bridge's state. The sequencer's lock guards it. */
final class Journal {
  /** How often a position that only passed other tables' transactions is saved. */
  private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final LanePublisher publisher;
  private final List<TableTrack> tables;
  private ResumePoint resume;

  /** Absent until this session's first commit. */
  private @Nullable ResumePoint savedResume;

  private TablesState savedTables;
  private long savedAtNanos;
  private volatile List<Mark> published;

  Journal(LanePublisher publisher, List<TableTrack> tables, StreamState stream, TablesState saved) {
    this.publisher = publisher;
    this.tables = tables;
    this.resume = stream.resume();
    this.published = stream.marks();
    this.savedTables = saved;
  }

  /** Any thread may ask. */
  List<Mark> published() {
    return published;
  }

  void reached(ResumePoint boundary) {
    resume = boundary;
  }

  /** Does nothing if nothing is worth a transaction. */
  void commit() {
    TablesState pending = pendingWork();
    boolean tablesChanged = savedResume == null || !pending.equals(savedTables);
    if (!tablesChanged && !isPositionDue() && !publisher.hasUncommitted()) {
      return;
    }
    StreamState stream = new StreamState(publisher.sealAll(), resume);
    publisher.commit(
        tablesChanged
            ? Map.of(StreamState.KEY, stream, TablesState.KEY, pending)
            : Map.of(StreamState.KEY, stream));
    savedResume = resume;
    savedTables = pending;
    savedAtNanos = System.nanoTime();
    published = stream.marks();
  }

  private TablesState pendingWork() {
    Map<String, TablesState.Progress> progress =
        new HashMap<>(Maps.transformValues(savedTables.tables(), TablesState.Progress::left));
    tables.forEach(table -> progress.put(table.target(), table.progress()));
    return new TablesState(progress);
  }

  private boolean isPositionDue() {
    return savedResume != null
        && !resume.equals(savedResume)
        && (System.nanoTime() - savedAtNanos > SAVE_NANOS
            || !resume.fileIdentity().equals(savedResume.fileIdentity()));
  }
}
