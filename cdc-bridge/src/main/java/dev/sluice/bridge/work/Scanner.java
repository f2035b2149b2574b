package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.database.store.Servers;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs every first copy, reconcile and search for orphans. The tables take turns, a chunk or so at
 * a time, so a small table never waits for a large one.
 *
 * @param keyless whether it serves the tables without a key, each of which is read in one turn
 */
public record Scanner(Workshop shop, boolean keyless) implements Worker {
  @Override
  public void run() throws InterruptedException {
    Sequencer sequencer = shop.sequencer();
    while (true) {
      long seen = sequencer.signal().count();
      if (sequencer.tables().stream().anyMatch(this::isOwed)) {
        shop.connections().use(this::scanAll);
      } else {
        sequencer.signal().awaitAfter(seen);
      }
    }
  }

  private boolean isOwed(TableTrack table) {
    Publication publication = table.publication();
    return publication != null && publication.plan().keyless() == keyless && !table.isCalm();
  }

  /** Returns once no table is owed a scan. */
  private boolean scanAll(Servers servers) throws InterruptedException {
    Map<Publication, TableScan> scans = new HashMap<>();
    boolean owed = true;
    while (owed) {
      owed = false;
      boolean worked = false;
      scans
          .keySet()
          .removeIf(publication -> !publication.isCurrent() || publication.table().isCalm());
      for (TableTrack table : shop.sequencer().tables()) {
        Publication publication = table.publication();
        if (publication != null && isOwed(table)) {
          owed = true;
          worked |=
              scans
                  .computeIfAbsent(publication, any -> new TableScan(shop, publication, servers))
                  .takeTurn();
        }
      }
      if (owed && !worked) {
        Thread.sleep(100);
      }
    }
    return true;
  }
}
