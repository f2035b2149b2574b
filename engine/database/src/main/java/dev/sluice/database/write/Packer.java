package dev.sluice.database.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Values;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import java.util.ArrayList;
import java.util.List;

/** Puts one sink's deltas in the outbox, inside the caller's transaction. */
final class Packer {
  private static final long PARCEL_BYTES = 256 << 10;

  private final Outbox outbox;
  private final String pipeline;
  private final String mirror;
  private final Layout layout;
  private final List<Delta> deltas = new ArrayList<>();
  private long bytes;

  Packer(Store store, String pipeline, Plan plan) {
    this.outbox = store.outbox();
    this.pipeline = pipeline;
    this.mirror = plan.target().name().table();
    this.layout = Layout.of(plan);
  }

  void add(Delta delta) {
    // A topic that never had a row of ours may have others' rows, which are not ours to truncate.
    if (delta.kind() == Delta.Kind.TRUNCATE && deltas.isEmpty() && !outbox.wasUsed(mirror)) {
      return;
    }
    deltas.add(delta);
    bytes +=
        Values.size(delta.row())
            + (delta.kind() == Delta.Kind.UPDATE ? Values.size(requireNonNull(delta.before())) : 0);
    if (bytes >= PARCEL_BYTES) {
      flush();
    }
  }

  void flush() {
    if (!deltas.isEmpty()) {
      outbox.advance(pipeline, mirror);
      outbox.add(mirror, deltas.size(), StoredJson.write(layout), Parcel.write(layout, deltas));
      deltas.clear();
      bytes = 0;
    }
  }
}
