package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.proof.compare.Strays;
import java.util.HashSet;
import java.util.Set;

/**
 * Clears each merged target of its {@link Strays} once for each new set of shards, as soon as all
 * of its shards are live.
 */
public record StraySweeper(Workshop shop) implements Worker {
  @Override
  public void run() throws InterruptedException {
    Set<TableEntry> swept = new HashSet<>();
    while (true) {
      for (TableTrack first : shop.sequencer().tables()) {
        Publication publication = first.publication();
        TableEntry entry = first.entry();
        if (Strays.areAnsweredBy(entry)
            && !swept.contains(entry)
            && publication != null
            && shop.sequencer().tables().stream()
                .filter(table -> table.entry().hasTargetOf(first.entry()))
                .allMatch(TableTrack::isCalm)) {
          TablePass.run(
              shop,
              publication,
              pass -> {
                pass.evictStrays();
                swept.removeIf(entry::hasTargetOf);
                swept.add(entry);
              });
        }
      }
      Thread.sleep(1_000);
    }
  }
}
