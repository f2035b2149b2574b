package dev.sluice.database.write;

import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.store.Readers;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues a table's rows for the views that read it, before and after they are written. */
public final class Capture {
  private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

  private final Store store;
  private final List<Readers.Row> readers;

  private Capture(Store store, List<Readers.Row> readers) {
    this.store = store;
    this.readers = new ArrayList<>(readers);
  }

  /**
   * Inside the transaction that writes the table, which a new view waits for before it is built.
   */
  public static Capture of(Store store, TableName table) {
    List<Readers.Row> readers = store.readers().of(table.toString());
    if (!readers.isEmpty()) {
      store.session().execute(store.session().dialect().newQueueTag());
    }
    return new Capture(store, readers);
  }

  public static Capture none(Store store) {
    return new Capture(store, List.of());
  }

  boolean isWanted() {
    return !readers.isEmpty();
  }

  /**
   * Takes -1 for rows as they were or 1 for rows as they are, and the FROM clause that finds them
   * under the alias s. A view whose queue fails is built anew, and holds up no table.
   */
  public void queue(int sign, String rows) {
    for (Readers.Row reader : List.copyOf(readers)) {
      try {
        store
            .session()
            .attempt(() -> store.session().executeWithoutTimeout(reader.capture() + sign + rows));
      } catch (DatabaseException e) {
        if (Fault.isPassing(e) || e.state().startsWith("22")) {
          throw e;
        }
        LOG.warn(
            "A view that reads {} could not take its changes (error {}), and is built anew.",
            reader.input(),
            e.id());
        store.readers().removeOf(reader.build());
        readers.remove(reader);
      }
    }
  }
}
