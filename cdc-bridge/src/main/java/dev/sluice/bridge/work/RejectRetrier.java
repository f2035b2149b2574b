package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tries refused rows again. A clash can clear with any change to the table. Other causes, such as a
 * trigger or a server setting, can go without a sign, so every reject is also tried now and then.
 */
public final class RejectRetrier implements Worker {
  private static final Duration ALL_EVERY = Duration.ofSeconds(30);

  /** Many rejects lengthen that wait, so that they cost this many rows a second at most. */
  private static final int ROWS_PER_SECOND = 100;

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final Map<TableTrack, Long> changesAtLastTry = new HashMap<>();

  public RejectRetrier(Pipeline pipeline, Sequencer sequencer) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
  }

  @Override
  public void run() throws InterruptedException {
    try (Store store = Servers.connectTarget(pipeline)) {
      Instant allDue = Instant.now().plus(ALL_EVERY);
      while (true) {
        Instant start = Instant.now();
        retryClashes(store.rejects().targetsWithClashes());
        // A slow round earns a longer rest.
        long roundMillis = Duration.between(start, Instant.now()).toMillis();
        Thread.sleep(1_000 + Math.min(4 * roundMillis, ALL_EVERY.toMillis()));
        if (Instant.now().isAfter(allDue)) {
          long rows = retryAll(store);
          allDue = Instant.now().plus(ALL_EVERY).plusSeconds(rows / ROWS_PER_SECOND);
        }
      }
    }
  }

  private void retryClashes(List<String> clashing) throws InterruptedException {
    for (TableTrack table : sequencer.tables()) {
      Publication publication = table.publication();
      if (publication == null || !clashing.contains(table.target())) {
        changesAtLastTry.remove(table);
        continue;
      }
      long changes = publication.rowEvents() + table.passes();
      if (!Objects.equals(changesAtLastTry.put(table, changes), changes)) {
        retry(publication, true);
      }
    }
  }

  private long retryAll(Store store) throws InterruptedException {
    long rows = 0;
    for (TableTrack table : sequencer.tables()) {
      Publication publication = table.publication();
      long rejects = store.rejects().count(table.target());
      if (publication != null && rejects > 0) {
        retry(publication, false);
        rows += rejects;
      }
    }
    return rows;
  }

  private void retry(Publication publication, boolean clashesOnly) throws InterruptedException {
    TablePass.run(
        pipeline,
        sequencer,
        publication,
        pass -> {
          pass.backlog().awaitApplied();
          pass.refreshRejects(clashesOnly);
        });
  }
}
