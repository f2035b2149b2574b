package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.proof.compare.Strays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Clears each merged target of its {@link Strays} once, as soon as all of its shards are live. */
public record StraySweeper(Workshop shop) implements Worker {
  @Override
  public void run() throws InterruptedException {
    Set<TableTrack> due = new HashSet<>(shop.sequencer().tables());
    due.removeIf(table -> !Strays.areAnsweredBy(table.entry()));
    while (!due.isEmpty()) {
      for (TableTrack first : List.copyOf(due)) {
        Publication publication = first.publication();
        if (publication != null
            && shop.sequencer().tables().stream()
                .filter(table -> table.entry().hasTargetOf(first.entry()))
                .allMatch(TableTrack::isCalm)) {
          TablePass.run(
              shop,
              publication,
              pass -> {
                pass.evictStrays();
                due.remove(first);
              });
        }
      }
      Thread.sleep(1_000);
    }
  }
}
