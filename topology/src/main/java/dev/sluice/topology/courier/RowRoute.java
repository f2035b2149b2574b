package dev.sluice.topology.courier;

import com.google.common.collect.Iterables;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.store.Deliveries;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.store.Delivery;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.MirrorViews;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.Stores;
import dev.sluice.store.Suspects;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store that holds rows equal to its mirror, under one plan. Besides delivering parcels, it
 * fills a store again that has lost rows or holds them in an old layout, carries out repairs, and
 * tries refused rows again.
 */
final class RowRoute implements Route {
  private static final Logger LOG = LoggerFactory.getLogger(RowRoute.class);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
  private static final Duration RETRY_EVERY = Duration.ofSeconds(30);

  /** Many rejects lengthen the wait, so that they cost this many rows a second at most. */
  private static final int RETRIES_PER_SECOND = 100;

  private final Store store;
  private final Deliveries deliveries;
  private final Plan plan;

  private final String mirror;
  private final String layout;
  private final BooleanSupplier wanted;
  private final Runnable works;
  private final RowStore target;
  private final MirrorViews derived;
  private final String generation;
  private final StoreWriter writer;
  private boolean owesFill;
  private Instant lookAt = Instant.now();
  private Instant retryAt = Instant.now();

  /**
   * Connects, and takes the store over.
   *
   * @param wanted whether the plan's entry still runs
   */
  RowRoute(Store store, Delivery delivery, Plan plan, BooleanSupplier wanted, Runnable works) {
    this.store = store;
    this.deliveries = store.deliveries().orElseThrow();
    this.plan = plan;
    this.mirror = delivery.mirror().table();
    this.layout = Layout.of(plan).id();
    this.wanted = wanted;
    this.works = works;
    if (!store.outbox().wasUsed(mirror)) {
      // This adds the row in which an error is noted.
      store.outbox().advance(delivery.pipeline(), mirror);
    }
    RowStoreType type = Stores.holding(plan.sink()).orElseThrow();
    this.derived = type.derivedViews(plan, delivery.target());
    RowStore connected = null;
    try {
      this.target = connected = type.connect(Layout.of(plan));
      // The courier's lock lasts as long as its connection, so any statement proves it.
      this.generation = target.takeOver(() -> store.session().execute("SELECT 1"));
      this.writer =
          new StoreWriter(
              store, delivery.pipeline(), plan, target, derived.all(), this::meetOtherLayout);
      Deliveries.Row known = deliveries.of(mirror);
      if (known == null) {
        deliveries.add(delivery.pipeline(), mirror, layout, generation);
      } else if (!known.generation().equals(generation)) {
        oweFill("it may have lost rows");
      } else if (!known.layout().equals(layout)) {
        oweFill(
            known.layout().isEmpty()
                ? "it may have missed changes"
                : "its columns or settings have changed");
      }
    } catch (RuntimeException e) {
      try (RowStore open = connected) {
        derived.close();
      }
      throw e;
    }
  }

  @Override
  public boolean advance() throws InterruptedException {
    look();
    if (owesFill) {
      fill();
      return true;
    }
    if (Instant.now().isAfter(retryAt)) {
      retryRejects();
    }
    boolean delivered = writer.deliverSome();
    return repair() || delivered;
  }

  @Override
  public void close() {
    try (derived) {
      target.close();
    }
  }

  /**
   * Ends the route, about once a second, if its entry, its plan or its store is no longer the same.
   */
  private void look() {
    if (Instant.now().isAfter(lookAt)) {
      requirePlan();
      if (!wanted.getAsBoolean() || !target.generation().equals(generation)) {
        throw new Outdated();
      }
      lookAt = Instant.now().plus(LOOK_EVERY);
    }
  }

  private void requirePlan() {
    if (store.targetStates().plan(plan.name()).filter(plan::equals).isEmpty()) {
      throw new Outdated();
    }
  }

  /**
   * A plan is stored before its first parcel, so the parcel is of a later plan or of an earlier
   * one.
   */
  private void meetOtherLayout() {
    requirePlan();
    oweFill("its columns or settings have changed");
  }

  private void oweFill(String reason) {
    if (!owesFill) {
      deliveries.set(mirror, "", generation);
      owesFill = true;
      LOG.info("{}: comparing it with its mirror, because {}", plan.name(), reason);
    }
  }

  /** Changes go on flowing between its steps. */
  private void fill() throws InterruptedException {
    writer.rewrite(writer.views().get(0), List.of());
    owesFill = false;
    for (MirrorView view : writer.views()) {
      Suspects.find(
          view,
          target,
          (suspects, compared, read) -> {
            writer.rewrite(view, suspects);
            works.run();
            look();
            if (Thread.interrupted()) {
              throw new InterruptedException();
            }
          });
    }
    if (!owesFill) {
      deliveries.set(mirror, layout, generation);
      LOG.info("{}: it equals its mirror again", plan.name());
    }
  }

  private void retryRejects() {
    long tried = 0;
    for (List<Rejects.Row> page = writer.rejectsAfter(Rejects.STORE);
        !page.isEmpty();
        page = writer.rejectsAfter(Iterables.getLast(page).id())) {
      writer.rewrite(
          writer.views().get(0),
          page.stream().flatMap(reject -> reject.storeKey().stream()).toList());
      tried += page.size();
      look();
    }
    retryAt = Instant.now().plus(RETRY_EVERY).plusSeconds(tried / RETRIES_PER_SECOND);
  }

  /** Returns whether a repair was asked for. */
  private boolean repair() {
    Deliveries.Row state = Optional.ofNullable(deliveries.of(mirror)).orElseThrow(Outdated::new);
    owesFill |= state.layout().isEmpty();
    String request = state.repair();
    if (request == null) {
      return false;
    }
    Deliveries.Repair repair = StoredJson.read(request, Deliveries.Repair.class);
    writer.views().stream()
        .filter(view -> view.table().equals(repair.table()))
        .forEach(view -> writer.rewrite(view, repair.keys()));
    deliveries.markRepaired(mirror);
    return true;
  }
}
