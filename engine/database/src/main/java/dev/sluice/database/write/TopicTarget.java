package dev.sluice.database.write;

import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Offsets;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import java.util.List;
import java.util.Optional;

/** A topic's end in the target. After any exception its store must be closed. */
public final class TopicTarget {
  private final Store store;
  private final BatchWriter writer;

  public TopicTarget(Store store, String pipeline) {
    this.store = store;
    this.writer = new BatchWriter(store, pipeline);
  }

  /**
   * Applies some messages of one partition and moves its offset, all or nothing. A topic cannot be
   * reconciled, so nothing is discarded: if the target refuses every row, this throws.
   *
   * @param unreadable the messages that gave no row
   * @return false, with nothing changed, if the offset is no longer at {@code from}
   */
  public boolean apply(
      Offsets.Place place, long from, long to, TableBatch batch, List<Rejects.Row> unreadable) {
    store.session().execute("BEGIN");
    if (!store.offsets().advance(place, from, to)) {
      store.session().execute("ROLLBACK");
      return false;
    }
    List<Counts.Row> counts;
    try {
      counts = writer.write(batch, store.targetStates().condition(place.target()).hasRejects());
    } catch (DatabaseException e) {
      Optional<String> fault = writer.recover(batch, e);
      if (fault.isPresent()) {
        throw new Refusal(
            "The target refuses every row: " + fault.get() + ".",
            "Mend the target table or its grants. The messages wait in the topic.");
      }
      return apply(place, from, to, batch, unreadable);
    }
    writer.record(place.target(), unreadable);
    if (!counts.isEmpty()) {
      store.counts().add(0, counts);
    }
    store.session().execute("COMMIT");
    return true;
  }
}
