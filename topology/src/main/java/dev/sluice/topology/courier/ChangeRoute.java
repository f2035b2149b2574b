package dev.sluice.topology.courier;

import com.google.common.collect.Iterables;
import dev.sluice.database.store.Outbox;
import dev.sluice.store.SinkWriter;
import java.util.List;

/** Hands each parcel to a sink that receives changes. */
record ChangeRoute(Outbox outbox, String mirror, SinkWriter writer) implements Route {
  @Override
  public boolean advance() throws InterruptedException {
    List<Outbox.Row> rows = outbox.after(mirror, 0);
    if (!rows.isEmpty()) {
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
