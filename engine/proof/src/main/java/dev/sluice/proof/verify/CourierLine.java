package dev.sluice.proof.verify;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Deliveries;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.RowKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Works with the courier of a store that holds rows, through the sluice database. */
record CourierLine(Store store, Account target, Plan plan) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Reads something while no parcel leaves the outbox. */
  <T> T holdingParcels(Supplier<T> read) {
    try (Store holder = Store.open(target)) {
      // A process that is paused or cut off must not hold up the courier for long.
      holder.session().endingWhenSilent(120);
      holder.session().execute("BEGIN");
      var unused = holder.deliveries().map(deliveries -> deliveries.lock(mirror()));
      return read.get();
    }
  }

  /** The rows of a view that the parcels in the outbox change. */
  Set<RowKey> onTheirWay(MirrorView view, Set<RowKey> among) {
    Set<RowKey> keys = new HashSet<>();
    long last = store.outbox().lastId(mirror());
    for (long after = 0; after < last; ) {
      List<Outbox.Row> rows = store.outbox().after(mirror(), after);
      rows.forEach(row -> keys.addAll(Sets.intersection(among, view.changedBy(row.parcel()))));
      after = rows.isEmpty() ? last : Iterables.getLast(rows).id();
    }
    return keys;
  }

  /** Returns once the store has every change that the mirror has now. */
  void awaitDelivery() throws InterruptedException {
    long goal = store.outbox().lastId(mirror());
    await(
        () -> {
          Long oldest = store.outbox().oldestId(mirror());
          return oldest == null || oldest > goal;
        },
        "Changes wait for this target, and are not being delivered.");
    String layout = Layout.of(plan).id();
    await(
        () -> state().filter(row -> !row.layout().equals(layout)).isEmpty(),
        "This target is to be filled again from its mirror, and that has not ended.");
  }

  /** Returns once the courier has written these rows again. */
  void repair(MirrorView view, Collection<RowKey> keys) throws InterruptedException {
    String request = StoredJson.write(new Deliveries.Repair(view.table(), List.copyOf(keys)));
    String cause = "A repair of this target is not being carried out.";
    await(
        () ->
            store
                .deliveries()
                .filter(deliveries -> deliveries.request(mirror(), request))
                .isPresent(),
        cause);
    await(() -> state().filter(row -> request.equals(row.repair())).isEmpty(), cause);
  }

  private Optional<Deliveries.Row> state() {
    return store.deliveries().map(deliveries -> deliveries.of(mirror()));
  }

  /**
   * Gives up if, for a while, no parcel that waits now leaves the outbox, and the store is not
   * being filled.
   */
  private void await(BooleanSupplier done, String cause) throws InterruptedException {
    long goal = store.outbox().lastId(mirror());
    long seen = 0;
    Instant movedAt = Instant.now();
    while (!done.getAsBoolean()) {
      Long oldest = store.outbox().oldestId(mirror());
      if (oldest != null && oldest != seen && oldest <= goal) {
        seen = oldest;
        movedAt = Instant.now();
      } else if (Instant.now().isAfter(movedAt.plus(PATIENCE)) && isBeingFilled()) {
        movedAt = Instant.now();
      } else if (Instant.now().isAfter(movedAt.plus(PATIENCE))) {
        throw new Refusal(
            cause, "Start the pipeline or mend what status shows, and run verify again.");
      }
      Thread.sleep(20);
    }
  }

  private boolean isBeingFilled() {
    return state().filter(row -> row.layout().isEmpty()).isPresent()
        && store.outbox().trouble(mirror()) == null
        && Optional.ofNullable(store.targetStates().owner(plan.name()))
            .filter(store.bridges()::running)
            .isPresent();
  }

  private String mirror() {
    return plan.target().name().table();
  }
}
