package dev.sluice.proof;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Store;

/** A request to pause or resume a table, which the bridge follows as soon as it sees it. */
public record Pausing(String target, boolean paused) {

  public static Pausing set(Pipeline pipeline, TableEntry entry, boolean paused, Store store) {
    String target = entry.name();
    if (!store.hasSchema() || !pipeline.name().equals(store.targets().owner(target))) {
      throw new Refusal(
          "The pipeline " + pipeline.name() + " has never written " + target + ".",
          "Start it first.");
    }
    store.targets().setPaused(target, paused);
    return new Pausing(target, paused);
  }
}
