package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyedRows;
import dev.sluice.lanes.LanePublisher;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A table being published under one plan. Its package's methods run under the sequencer's lock. */
public final class Publication {
  /** Large, since each chunk costs a round trip to the source. */
  private static final int COPY_CHUNK_ROWS = 40_000;

  private final TableTrack table;
  private final Plan plan;
  private final Footing footing;
  private final String planId;
  private final LanePublisher.Outlet outlet;
  private final KeyedRows source;
  private final int[] wanted;
  private final Object[] provenance;
  private final KeylessRows keyless;

  /** Whether the binlog holds a value as the writer's time zone made it, and not the server's. */
  private final boolean zoned;

  private final Set<Key> stale = new LinkedHashSet<>();
  private final List<KeyWatch> watches = new CopyOnWriteArrayList<>();
  private final AtomicLong rowEvents = new AtomicLong();

  Publication(TableTrack table, Footing footing, Source source) {
    this.table = table;
    this.footing = footing;
    this.plan = footing.plan();
    this.planId = plan.id();
    this.outlet = footing.outlet();
    this.source = source.rows(plan);
    this.zoned =
        !plan.passesOn()
            && plan.carried().stream().anyMatch(column -> column.fill() == Column.Fill.ZONED);
    this.keyless = new KeylessRows(table, plan, outlet);
    this.wanted =
        plan.ownColumns().stream()
            .mapToInt(column -> Column.indexOf(plan.source().columns(), column.name()))
            .toArray();
    this.provenance =
        plan.carried().stream()
            .skip(wanted.length)
            .map(column -> Provenance.value(column, plan.source().name()))
            .toArray();
  }

  public TableTrack table() {
    return table;
  }

  public Plan plan() {
    return plan;
  }

  public String planId() {
    return planId;
  }

  public boolean isCurrent() {
    return equals(table.publication());
  }

  /** Rises whenever the binlog has changed the table. */
  public long rowEvents() {
    return rowEvents.get();
  }

  /** Whether a failed read means that the table is no longer as the plan has it. */
  public static boolean isTableTrouble(RuntimeException failure) {
    return failure instanceof NumberFormatException
        || (failure instanceof DatabaseException e
            && (e.missingOrDenied()
                || e.state().startsWith("22")
                || e.state().startsWith("S1")
                || e.code() == 1412));
  }

  KeyWatch watch(List<Key> keys) {
    KeyWatch watch = new KeyWatch(keys, watches);
    watches.add(watch);
    return watch;
  }

  /** Returns false if the rows do not fit the plan. */
  boolean publish(RowImages rows, BinlogPosition at) {
    rowEvents.incrementAndGet();
    // A versioned table's events also carry its history, which looks like any other row.
    boolean trusted = !plan.source().versioned() && !rows.hintsOnly() && !zoned;
    return rows.read(
        plan.source(),
        wanted,
        plan.keyless()
            ? (before, after) ->
                keyless.publish(
                    before == null ? null : carried(before),
                    after == null ? null : carried(after),
                    at,
                    trusted)
            : (before, after) -> publishRow(before, after, trusted));
  }

  void publish(MessageRange messages, List<Change> changes) {
    outlet.add(messages, changes);
  }

  KeylessRows keyless() {
    return keyless;
  }

  void markStale(List<Key> keys) {
    stale.addAll(keys);
  }

  boolean hasStaleKeys() {
    return !stale.isEmpty();
  }

  /** Leaves the stale keys for later, since the source cannot be asked now. */
  void deferStaleKeys() {
    Lookup byKey = Lookup.byKey(plan);
    stale.forEach(key -> footing.defer(byKey, key));
    stale.clear();
  }

  /** Publishes each stale key's row as the source has it now, or its absence. */
  void refresh() {
    source.lookUp(
        List.copyOf(stale),
        row -> {
          stale.remove(Key.of(row, plan.keySize()));
          add(Change.present(row, plan.keySize()));
        });
    stale.forEach(key -> add(Change.absent(key)));
    if (!plan.keysCompareExactly()) {
      // Deleting 'K1' also deletes 'k1', so a row whose key is only alike is sent again.
      source.lookUp(List.copyOf(stale), row -> add(Change.present(row, plan.keySize())));
    }
    stale.clear();
  }

  /** Publishes the next chunk of the first copy. */
  KeyedRows.Chunk copyChunk(@Nullable Key after, int mostRows) {
    source.limitChunks(Math.min(mostRows, COPY_CHUNK_ROWS));
    KeyedRows.Chunk chunk = source.chunk(after, null);
    chunk.rows().forEach(row -> add(Change.present(row, plan.keySize())));
    return chunk;
  }

  private void publishRow(
      @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean trusted) {
    int keySize = plan.keySize();
    if (before != null && after != null) {
      // A minimal image leaves out a key that did not change.
      for (int i = 0; i < keySize; i++) {
        after[i] = after[i] == RowImages.UNKNOWN ? before[i] : after[i];
      }
    }
    if ((before != null && lacksValues(before, keySize))
        || (after != null && lacksValues(after, keySize))) {
      table.doubtRows("the binlog lacks the keys of some changed rows");
      return;
    }
    if (before != null && (after == null || !sameKey(before, after))) {
      if (trusted) {
        add(
            after == null
                ? Change.absent(Key.of(before, keySize))
                : Change.voided(Key.of(before, keySize), plan));
      } else {
        stale.add(Key.of(before, keySize));
      }
    }
    if (after != null) {
      if (trusted && !lacksValues(after, after.length)) {
        add(Change.present(carried(after), keySize));
      } else {
        stale.add(Key.of(after, keySize));
      }
    }
  }

  private @Nullable Object[] carried(@Nullable Object[] image) {
    if (provenance.length == 0) {
      return image;
    }
    @Nullable Object[] row = Arrays.copyOf(image, image.length + provenance.length);
    System.arraycopy(provenance, 0, row, image.length, provenance.length);
    return row;
  }

  private boolean sameKey(@Nullable Object[] before, @Nullable Object[] after) {
    for (int i = 0; i < plan.keySize(); i++) {
      if (!Objects.deepEquals(before[i], after[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean lacksValues(@Nullable Object[] row, int count) {
    for (int i = 0; i < count; i++) {
      if (row[i] == RowImages.UNKNOWN) {
        return true;
      }
    }
    return false;
  }

  private void add(Change change) {
    if (!watches.isEmpty()) {
      Key key = Key.of(change.values(), plan.keySize());
      watches.forEach(watch -> watch.touch(key));
    }
    outlet.add(change);
  }
}
