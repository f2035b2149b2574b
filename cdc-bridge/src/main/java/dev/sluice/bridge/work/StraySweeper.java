package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.proof.compare.Strays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Clears each merged target of its {@link Strays} once, as soon as all of its shards are live. */
public record StraySweeper(Pipeline pipeline, Sequencer sequencer) implements Worker {
  @Override
  public void run() throws InterruptedException {
    Set<TableTrack> due = new HashSet<>(sequencer.tables());
    due.removeIf(table -> !Strays.areAnsweredBy(table.entry()));
    while (!due.isEmpty()) {
      for (TableTrack first : List.copyOf(due)) {
        Publication publication = first.publication();
        if (publication != null
            && sequencer.tables().stream()
                .filter(table -> table.entry().hasTargetOf(first.entry()))
                .allMatch(TableTrack::isCalm)) {
          TablePass.run(
              pipeline,
              sequencer,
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
