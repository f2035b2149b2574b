package dev.sluice.topology.courier;

import com.google.common.collect.Iterables;
import dev.sluice.database.store.Outbox;
import dev.sluice.store.SinkWriter;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Hands each parcel to a sink that receives changes.
 *
 * @param current whether the sink still has the settings that the writer was opened with
 */
record ChangeRoute(Outbox outbox, String mirror, SinkWriter writer, BooleanSupplier current)
    implements Route {
  @Override
  public boolean advance() throws InterruptedException {
    List<Outbox.Row> rows = outbox.after(mirror, 0);
    if (!rows.isEmpty()) {
      if (!current.getAsBoolean()) {
        throw new Outdated();
      }
      writer.deliver(rows.stream().map(Outbox.Row::parcel).toList());
      outbox.removeUpTo(mirror, Iterables.getLast(rows).id());
    }
    return !rows.isEmpty();
  }

  @Override
  public void close() {
    writer.close();
  }
}
