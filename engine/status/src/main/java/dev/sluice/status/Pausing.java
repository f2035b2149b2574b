package dev.sluice.status;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Store;

/** A request to pause or resume a table, which the bridge follows as soon as it sees it. */
public record Pausing(String target, boolean paused) {

  public static Pausing set(Pipeline pipeline, TableEntry entry, boolean paused, Store store) {
    String target = entry.name();
    if (!store.hasSchema() || !pipeline.name().equals(store.targetStates().owner(target))) {
      throw new Refusal(
          "The pipeline " + pipeline.name() + " has never written " + target + ".",
          "Start it first.");
    }
    store.targetStates().setPaused(target, paused);
    return new Pausing(target, paused);
  }
}
