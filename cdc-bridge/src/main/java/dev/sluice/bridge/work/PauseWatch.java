package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notices that someone wrote a paused table's target, as people do during maintenance. Only the
 * rows that changed in the source are deferred, so the table is then compared when it resumes.
 */
final class PauseWatch {
  private final String pipeline;
  private final Sequencer sequencer;
  private final Store store;

  /** What had been published when each table was paused, until the lanes have applied it. */
  private final Map<TableTrack, List<Mark>> draining = new HashMap<>();

  /** When each target was last written after that. */
  private final Map<TableTrack, String> updateTimes = new HashMap<>();

  PauseWatch(String pipeline, Sequencer sequencer, Store store) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.store = store;
  }

  void follow(TableTrack table, boolean paused) throws InterruptedException {
    if (paused != table.isPaused()) {
      String before = updateTimes.remove(table);
      if (before != null && !before.equals(updateTime(table))) {
        sequencer.doubtRows(table, "its target was written while it was paused");
      }
      sequencer.setPaused(table, paused);
      draining.put(table, sequencer.published());
    }
    // Other shards go on writing a shared target.
    if (!paused || table.entry().origin() instanceof Origin.Shards) {
      draining.remove(table);
    }
    List<Mark> published = draining.get(table);
    if (published != null && Backlog.between(published, store.checkpoints().all(pipeline)) == 0) {
      draining.remove(table);
      updateTimes.put(table, updateTime(table));
    }
  }

  private String updateTime(TableTrack table) {
    TableName target = table.entry().to();
    return new Catalog(store.session()).updateTimes(Set.of(target)).getOrDefault(target, "");
  }
}
