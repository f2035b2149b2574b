package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.database.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /** What each target told of its writes after that, if it could. */
  private final Map<TableTrack, Optional<String>> writeMarks = new HashMap<>();

  PauseWatch(String pipeline, Sequencer sequencer, Store store) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.store = store;
  }

  void follow(TableTrack table, boolean paused) throws InterruptedException {
    if (paused != table.isPaused()) {
      if (writeMarks.containsKey(table)) {
        Optional<String> before = requireNonNull(writeMarks.remove(table));
        if (before.isEmpty() || !before.equals(writeMark(table))) {
          sequencer.doubtRows(
              table,
              "its target "
                  + (before.isEmpty() ? "may have been" : "was")
                  + " written while it was paused");
        }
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
      writeMarks.put(table, writeMark(table));
    }
  }

  private Optional<String> writeMark(TableTrack table) {
    return store.session().server().writeMark(table.entry().to());
  }
}
