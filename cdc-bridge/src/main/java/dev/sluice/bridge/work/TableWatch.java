package dev.sluice.bridge.work;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.source.SchemaSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Raises the doubts that the binlog does not: unlogged DDL, DDL on a target, and a new day. */
public final class TableWatch implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(TableWatch.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** Between those bounds, a pause lasts this many times as long as the sweep before it. */
  private static final int PAUSE_FACTOR = 20;

  /** And at least this long for each table. */
  private static final Duration PAUSE_A_TABLE = Duration.ofMillis(10);

  /** Each costs a query, so among many tables they take turns. */
  private static final int GUARDS_A_SWEEP = 10;

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final Map<Publication, Sentinels> sentinels = new HashMap<>();
  private int nextGuard;

  public TableWatch(Pipeline pipeline, Sequencer sequencer) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
  }

  @Override
  public void run() throws InterruptedException {
    try (Servers servers = Connections.open(pipeline)) {
      Instant nextSweep = Instant.now().plus(SHORTEST_PAUSE);
      while (true) {
        long seen = sequencer.signal().count();
        sentinels.keySet().removeIf(publication -> !publication.isCurrent());
        for (Publication publication : sequencer.publications()) {
          if (!sentinels.containsKey(publication)) {
            guard(publication, servers.source());
          }
        }
        Instant start = Instant.now();
        if (start.isAfter(nextSweep)) {
          try {
            sweep(servers);
          } catch (DatabaseException e) {
            if (!e.lockedOut()) {
              throw e;
            }
          }
          Duration pause =
              Comparators.max(
                  Duration.between(start, Instant.now()).multipliedBy(PAUSE_FACTOR),
                  PAUSE_A_TABLE.multipliedBy(sequencer.publications().size()));
          nextSweep =
              Instant.now()
                  .plus(Comparators.min(LONGEST_PAUSE, Comparators.max(SHORTEST_PAUSE, pause)));
        }
        sequencer.signal().awaitAfter(seen, Duration.between(Instant.now(), nextSweep));
      }
    }
  }

  private void sweep(Servers servers) throws InterruptedException {
    List<Publication> watched = sequencer.publications();
    SchemaSnapshot now =
        new SchemaSnapshot(watched.stream().map(Publication::plan).toList(), servers);
    Supplier<String> today = Suppliers.memoize(servers.source()::today);
    for (Publication publication : watched) {
      String day = publication.plan().facts().get(Plan.TODAY);
      if (!now.fits(publication.table().entry(), publication.plan())) {
        doubt(publication);
      } else if (day != null && !day.equals(today.get()) && publication.isCurrent()) {
        LOG.info("{}: following the new date, {}", publication.table().target(), today.get());
        sequencer.doubtColumns(publication.table());
      }
    }
    for (int i = 0; i < Math.min(GUARDS_A_SWEEP, watched.size()); i++) {
      nextGuard = (nextGuard + 1) % watched.size();
      guard(watched.get(nextGuard), servers.source());
    }
  }

  /** Checks a table's sentinels, and posts new ones if it has none that stand. */
  private void guard(Publication publication, Session source) throws InterruptedException {
    if (!publication.isCurrent()
        || publication.table().arrears().isSourceLocked()
        || publication.plan().keyless()
        || publication.table().entry().readsTopic()) {
      return;
    }
    try {
      Sentinels posted = sentinels.get(publication);
      if (posted == null || !posted.stand(sequencer, source)) {
        sentinels.put(publication, new Sentinels(publication, sequencer, source));
      }
    } catch (RuntimeException e) {
      if (e instanceof DatabaseException failure && failure.lockedOut()) {
        return;
      }
      if (!Publication.isTableTrouble(e)) {
        throw e;
      }
      doubt(publication);
    }
  }

  private void doubt(Publication publication) throws InterruptedException {
    if (publication.isCurrent()) {
      LOG.info("{}: its source or target has changed", publication.table().target());
      sequencer.doubtColumns(publication.table());
    }
  }
}
