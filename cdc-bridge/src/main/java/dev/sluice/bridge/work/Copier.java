package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.proof.compare.Throttle;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the first copy of each new table, a few chunks at a time between batches of the binlog. */
public record Copier(Pipeline pipeline, Sequencer sequencer) implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
  private static final Duration LOG_EVERY = Duration.ofSeconds(5);

  @Override
  public void run() throws InterruptedException {
    while (true) {
      long seen = sequencer.signal().count();
      for (TableTrack table : sequencer.tables()) {
        Publication publication = table.publication();
        if (publication != null && table.copy() != null) {
          copy(publication);
        }
      }
      sequencer.signal().awaitAfter(seen);
    }
  }

  private void copy(Publication publication) throws InterruptedException {
    TableTrack table = publication.table();
    try (Servers servers = Servers.connect(pipeline)) {
      Backlog backlog = new Backlog(pipeline.name(), sequencer, servers.store());
      long estimate = TableReader.estimateRows(servers.source(), table.entry().from());
      Instant nextLog = Instant.MIN;
      TablesState.Copy copy;
      while ((copy = table.copy()) != null && publication.isCurrent()) {
        String progress = Throttle.progress(copy.rows(), estimate);
        table.setActivity(progress);
        if (Instant.now().isAfter(nextLog)) {
          LOG.info("{}: copying, {}", table.target(), progress);
          nextLog = Instant.now().plus(LOG_EVERY);
        }
        backlog.awaitRoom();
        sequencer.copySome(publication);
      }
    }
    table.setActivity("");
    if (publication.isCurrent()) {
      LOG.info("{}: the first copy is published", table.target());
    }
  }
}
