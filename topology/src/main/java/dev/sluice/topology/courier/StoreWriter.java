package dev.sluice.topology.courier;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.RowView;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.store.Cells;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.Parcel;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes a store that holds rows, always in the order of its mirror's changes, and lists the rows
 * that it refuses.
 */
final class StoreWriter {
  private final Store store;
  private final String pipeline;
  private final Plan plan;
  private final String mirror;
  private final String layout;
  private final RowStoreType type;
  private final RowFormat format;
  private final RowStore target;
  private final MirrorView rows;
  private final List<MirrorView> derived;
  private final Runnable onOtherLayout;
  private boolean hasRejects;

  /**
   * Takes a connection that has taken over.
   *
   * @param onOtherLayout runs before a parcel of another layout than the plan's is passed over.
   *     Only its deletes are written.
   */
  StoreWriter(
      Store store,
      String pipeline,
      Plan plan,
      RowStore target,
      List<MirrorView> derived,
      Runnable onOtherLayout) {
    this.store = store;
    this.pipeline = pipeline;
    this.plan = plan;
    this.mirror = plan.target().name().table();
    this.layout = StoredJson.write(Layout.of(plan));
    this.type = Stores.holding(plan.sink()).orElseThrow();
    this.format = type.format(Layout.of(plan));
    this.target = target;
    this.rows = new RowView(store.session(), plan, format);
    this.derived = derived;
    this.onOtherLayout = onOtherLayout;
    this.hasRejects = !rejectsAfter(Rejects.STORE).isEmpty();
  }

  /** The view of the rows themselves comes first. */
  List<MirrorView> views() {
    return Stream.concat(Stream.of(rows), derived.stream()).toList();
  }

  /** The next page of the store's rejects; start after {@link Rejects#STORE}. */
  List<Rejects.Row> rejectsAfter(String id) {
    return store.rejects().page(plan.name(), id, false);
  }

  /** Delivers the oldest parcels, and returns false if there were none. */
  boolean deliverSome() {
    return !deliver(store.outbox().after(mirror, 0)).isEmpty();
  }

  /**
   * Writes some rows as the mirror has them now, after the parcels that wait now. A row that one of
   * those changes is left to it, since that may be newer than what was read.
   */
  void rewrite(MirrorView view, Collection<RowKey> keys) {
    if (!keys.isEmpty()) {
      // An id that no parcel has makes the stamp newer than what others have written so far.
      store.outbox().advance(pipeline, mirror);
    }
    Map<RowKey, Cells> states = view.states(keys);
    long stamp = store.outbox().lastId(mirror);
    for (List<Parcel> parcels = deliverUpTo(stamp);
        !parcels.isEmpty();
        parcels = deliverUpTo(stamp)) {
      if (!states.isEmpty()) {
        parcels.forEach(parcel -> states.keySet().removeAll(view.changedBy(parcel)));
      }
    }
    if (states.isEmpty()) {
      return;
    }
    Map<RowKey, Rejection> refused = target.write(view.table(), states, stamp);
    if (view.equals(rows)) {
      record(states.keySet(), refused, 0);
    }
  }

  private List<Parcel> deliverUpTo(long id) {
    return deliver(store.outbox().after(mirror, 0).stream().filter(row -> row.id() <= id).toList());
  }

  private List<Parcel> deliver(List<Outbox.Row> waiting) {
    if (waiting.isEmpty()) {
      return List.of();
    }
    if (waiting.stream().anyMatch(row -> !row.layout().equals(layout))) {
      onOtherLayout.run();
    }
    List<Parcel> parcels = new ArrayList<>();
    Map<RowKey, Cells> changed = new LinkedHashMap<>();
    for (Outbox.Row row : waiting) {
      Parcel parcel = row.parcel();
      parcels.add(parcel);
      boolean current = row.layout().equals(layout);
      RowFormat theirs = current ? format : type.format(parcel.layout());
      for (Delta delta : parcel.deltas()) {
        RowKey key = theirs.rowKey(delta.row());
        if (delta.after() == null) {
          changed.put(key, Cells.NONE);
        } else if (current) {
          changed.put(key, format.cells(delta.row()));
        } else {
          changed.remove(key);
        }
      }
    }
    long stamp = Iterables.getLast(waiting).id();
    Map<RowKey, Rejection> refused = target.write(rows.table(), changed, stamp);
    for (MirrorView view : derived) {
      // This read may include later changes. Their own parcels then write the same rows again.
      Set<RowKey> keys =
          parcels.stream().flatMap(parcel -> view.changedBy(parcel).stream()).collect(toSet());
      if (!keys.isEmpty()) {
        var unused = target.write(view.table(), view.states(keys), stamp);
      }
    }
    record(changed.keySet(), refused, stamp);
    return parcels;
  }

  /**
   * Renews the rejects of the written rows, and removes the parcels up to an id, in one
   * transaction.
   */
  private void record(Set<RowKey> written, Map<RowKey, Rejection> refused, long delivered) {
    store
        .session()
        .inTransaction(
            () -> {
              var unused = store.deliveries().orElseThrow().lock(mirror);
              if (hasRejects) {
                Lists.partition(written.stream().map(Rejects::storeId).toList(), Rejects.PAGE)
                    .forEach(ids -> store.rejects().remove(plan.name(), ids));
              }
              hasRejects |= !refused.isEmpty();
              Lists.partition(
                      refused.entrySet().stream()
                          .map(
                              row ->
                                  Rejects.Row.inStore(
                                      row.getKey(), rows.show(row.getKey()), row.getValue()))
                          .toList(),
                      200)
                  .forEach(some -> store.rejects().add(plan.name(), some));
              store.outbox().removeUpTo(mirror, delivered);
            });
  }
}
