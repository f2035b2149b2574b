package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.write.LaneTarget;
import dev.sluice.database.write.TableBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The target table and the lanes' checkpoints. */
final class MemoryTarget {
  private final NavigableMap<Long, Map<String, Object>> rows = new TreeMap<>();
  private final Mark[] checkpoints;
  private final NavigableMap<Long, Deferrals.Row> deferred = new TreeMap<>();
  private long lastDeferredId;
  private boolean locked;
  private List<String> columns = List.of();

  MemoryTarget(List<Mark> start) {
    checkpoints = start.toArray(Mark[]::new);
  }

  /** While it is locked, its rows are deferred. */
  void setLocked(boolean now) {
    locked = now;
  }

  boolean isLocked() {
    return locked;
  }

  /** The sluice database's deferred rows, by id. */
  NavigableMap<Long, Deferrals.Row> deferred() {
    return deferred;
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  boolean hasApplied(List<Mark> published) {
    return IntStream.range(0, checkpoints.length)
        .allMatch(lane -> checkpoints[lane].compareTo(published.get(lane)) >= 0);
  }

  /** Drops the columns that a plan does not write, and adds the others. */
  void shape(Plan plan) {
    columns = Column.names(plan.storedColumns());
    rows.values().forEach(row -> row.keySet().retainAll(columns));
  }

  List<String> columns() {
    return columns;
  }

  NavigableMap<Long, Object[]> select(List<String> names) {
    return new TreeMap<>(Maps.transformValues(rows, row -> names.stream().map(row::get).toArray()));
  }

  /** A connection that may be lost just before a commit, or just after it. */
  LaneTarget connect(int lane, Runnable mayFail) {
    return new LaneTarget() {
      @Override
      public Mark checkpoint() {
        return checkpoints[lane];
      }

      @Override
      public void noteError(String error) {
        throw new AssertionError(error);
      }

      @Override
      public boolean apply(Mark from, Mark to, List<TableBatch> batches) {
        mayFail.run();
        if (!checkpoints[lane].equals(from)) {
          return false;
        }
        checkpoints[lane] = to;
        batches.forEach(MemoryTarget.this::write);
        mayFail.run();
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private void write(TableBatch batch) {
    if (locked) {
      batch.deferAll();
    }
    for (Deferral deferral : batch.deferrals()) {
      deferred.put(
          ++lastDeferredId,
          new Deferrals.Row(lastDeferredId, deferral.via(), deferral.size(), deferral.values()));
    }
    if (batch.outcomes().isEmpty()) {
      return;
    }
    List<String> names = Column.names(batch.plan().storedColumns());
    assertThat(columns.containsAll(names)).as("the target has the columns of a record").isTrue();
    for (Outcome outcome : batch.outcomes()) {
      long id = MemoryRows.id(outcome.key());
      if (outcome instanceof Outcome.Kept kept) {
        Map<String, Object> row = rows.computeIfAbsent(id, any -> new HashMap<>());
        for (int i = 0; i < names.size(); i++) {
          assertThat(Objects.requireNonNullElse((Long) kept.row()[i], 0L))
              .as("a written value")
              .isLessThan(MemorySource.SECRET);
          row.put(names.get(i), kept.row()[i]);
        }
      } else {
        rows.remove(id);
      }
    }
  }
}
