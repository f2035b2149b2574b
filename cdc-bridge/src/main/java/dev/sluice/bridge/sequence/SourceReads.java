package dev.sluice.bridge.sequence;

import com.google.common.base.Ticker;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyedRows;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sequencer's reads of the source. Each runs under its lock, and first waits until the source
 * shows all that the binlog has.
 */
record SourceReads(
    Source source,
    SourceView view,
    Journal journal,
    Supplier<List<TableTrack>> tables,
    Ticker clock) {
  private static final Logger LOG = LoggerFactory.getLogger(SourceReads.class);

  /** How long a copy holds up the binlog at a time. Each turn costs a Kafka transaction. */
  private static final long COPY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private interface Read {
    void run() throws InterruptedException;
  }

  /**
   * Publishes the next chunks of a first copy, up to about this many rows, and returns how many.
   */
  long copy(Publication publication, int mostRows) throws InterruptedException {
    TableTrack table = publication.table();
    AtomicLong rows = new AtomicLong();
    long start = clock.read();
    for (Scan scan = table.doubts().scan();
        scan != null
            && scan.copying()
            && isReadable(publication)
            && rows.get() < mostRows
            && clock.read() - start < COPY_NANOS;
        scan = table.doubts().scan()) {
      Key after = scan.after(publication.plan());
      read(
          publication,
          () -> {
            KeyedRows.Chunk chunk = publication.copyChunk(after, mostRows);
            rows.addAndGet(chunk.rows().size());
            table.scanned(
                publication.plan(),
                table.doubts().rows(),
                chunk.continueAfter(),
                chunk.rows().size());
          });
    }
    journal.sawSource(source::gtids);
    return rows.get();
  }

  /** Publishes the row of every stale key, or defers the key if its table cannot be read. */
  void refreshStaleKeys() throws InterruptedException {
    for (TableTrack table : tables.get()) {
      Publication publication = table.publication();
      if (publication != null && publication.hasStaleKeys()) {
        read(publication, publication::refresh);
        journal.sawSource(source::gtids);
        publication.deferStaleKeys();
      }
    }
  }

  private static boolean isReadable(Publication publication) {
    return publication.isCurrent() && !publication.table().arrears().isSourceLocked();
  }

  private void read(Publication publication, Read read) throws InterruptedException {
    if (!isReadable(publication)) {
      return;
    }
    TableTrack table = publication.table();
    view.awaitVisible();
    try {
      // A rename that the binlog has yet to show could put a hidden column under a copied name. A
      // table that hides nothing can still swap names with one that does.
      if (tables.get().stream().noneMatch(other -> other.history().hides())
          || source.hold(publication.plan())) {
        read.run();
      } else {
        table.doubtColumns();
      }
    } catch (RuntimeException e) {
      LOG.debug("Cannot read {}", table.entry().from(), e);
      if (e instanceof DatabaseException failure && failure.lockedOut()) {
        table.arrears().setSourceLocked(true);
      } else if (Publication.isTableTrouble(e)) {
        table.doubtColumns();
      } else {
        throw e;
      }
    } finally {
      source.release();
    }
  }
}
