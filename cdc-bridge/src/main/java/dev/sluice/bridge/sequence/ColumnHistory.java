package dev.sluice.bridge.sequence;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one table's last plan hid, and what the binlog has renamed since. The next plan needs both
 * to keep hidden values out. Only the sequencer changes it, under its lock; any thread may read it.
 */
final class ColumnHistory {
  /** Each statement's renames, by the count of column doubts that it raised. */
  private final NavigableMap<Long, UnaryOperator<SeenDdl>> renamesByDoubt = new TreeMap<>();

  private volatile SeenDdl ddl;
  private volatile @Nullable Plan lastPlan;
  private volatile @Nullable BinlogPosition firstPlannedAt;

  ColumnHistory(SeenDdl saved) {
    this.ddl = saved;
  }

  SeenDdl ddl() {
    return ddl;
  }

  void beginAt(BinlogPosition end) {
    firstPlannedAt = end;
  }

  void recall(Plan previous) {
    lastPlan = previous;
  }

  /** Whether a statement came before the table's first plan, so that its renames are no news. */
  boolean isBeforeFirstPlan(BinlogPosition statement) {
    BinlogPosition first = firstPlannedAt;
    return first != null && first.reached(statement);
  }

  void note(long columnDoubts, UnaryOperator<SeenDdl> renames) {
    ddl = renames.apply(ddl);
    renamesByDoubt.merge(
        columnDoubts, renames, (first, next) -> seen -> next.apply(first.apply(seen)));
  }

  /**
   * The renames up to this many doubts have gone into a plan. Later ones are still to be followed.
   */
  void planned(Candidate made, long upToDoubts) {
    renamesByDoubt.headMap(upToDoubts, true).clear();
    SeenDdl left = made.ddl().beyond(made.plan().source());
    for (UnaryOperator<SeenDdl> later : renamesByDoubt.values()) {
      left = later.apply(left);
    }
    lastPlan = made.plan();
    ddl = left;
  }

  /** The columns that no entry would mind receiving from this table, unless that is all of them. */
  Optional<List<String>> harmlessColumns() {
    Plan plan = lastPlan;
    return plan == null ? Optional.empty() : ddl.harmlessUnder(plan);
  }

  /** Whether the last plan puts these source columns in the target as they are. */
  boolean copies(List<String> columns) {
    Plan plan = lastPlan;
    return plan != null
        && columns.stream()
            .allMatch(name -> plan.outputOf(name).filter(Output::copies).isPresent());
  }

  boolean hides() {
    Plan plan = lastPlan;
    return plan != null && !plan.copiesEveryColumn();
  }
}
