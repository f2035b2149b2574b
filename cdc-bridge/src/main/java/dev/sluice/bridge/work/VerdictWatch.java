package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Verdicts;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A table that verify found wrong while it stood still may only have been behind. Once it runs
 * again, a reconcile tells.
 */
final class VerdictWatch {
  private final Sequencer sequencer;
  private final Store store;
  private final Set<TableTrack> standing;

  VerdictWatch(Sequencer sequencer, Store store) {
    this.sequencer = sequencer;
    this.store = store;
    this.standing = new HashSet<>(sequencer.entries());
  }

  void follow() throws InterruptedException {
    Supplier<Set<String>> wrong =
        Suppliers.memoize(
            () ->
                store.verdicts().orElseThrow().all().stream()
                    .map(Verdicts.Row::target)
                    .collect(toSet()));
    for (TableTrack table : sequencer.entries()) {
      TableReport.State state = table.report().state();
      if (state == TableReport.State.PAUSED || state == TableReport.State.STOPPED) {
        standing.add(table);
      } else if (standing.remove(table) && wrong.get().contains(table.target())) {
        sequencer.doubtRows(table, "verify has found wrong rows");
      }
    }
  }
}
