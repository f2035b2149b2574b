package dev.sluice.topology.courier;

import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.store.Deliveries;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.store.ChangeStoreType;
import dev.sluice.store.Delivery;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts each courier of a pipeline on a thread of its own. A sink that receives changes has one
 * while parcels come. A store that holds rows has one for as long as its entry runs.
 */
public final class Dispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration TICK = Duration.ofSeconds(1);

  private static final Duration IDLE = Duration.ofMinutes(1);

  private interface Job {
    void run(Store store) throws InterruptedException;
  }

  private final String pipeline;
  private final Account account;
  private final KafkaAccess kafka;
  private final Set<String> served = ConcurrentHashMap.newKeySet();

  /** The sink of each mirror that has had parcels. */
  private final Map<String, Sink> sinks = new HashMap<>();

  /** The running entries whose stores hold rows, as a bridge last reported them. */
  private volatile Set<String> rowEntries = Set.of();

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-courier-%d").build());

  private Dispatcher(String pipeline, Account account, KafkaAccess kafka) {
    this.pipeline = pipeline;
    this.account = account;
    this.kafka = kafka;
  }

  public static Dispatcher start(String pipeline, Account target, KafkaAccess kafka) {
    Dispatcher dispatcher = new Dispatcher(pipeline, target, kafka);
    dispatcher.threads.execute(
        () -> {
          while (!dispatcher.threads.isShutdown()) {
            dispatcher.attempt(dispatcher::dispatch);
          }
        });
    return dispatcher;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void dispatch(Store store) throws InterruptedException {
    while (true) {
      if (store.hasSchema()) {
        Set<String> before = rowEntries;
        readRowEntries(store);
        if (!rowEntries.equals(before)) {
          doubtIdleStores(store);
        }
        rowEntries.forEach(entry -> serve(entry, own -> keepRows(entry, own)));
        for (String mirror : store.outbox().waiting(pipeline)) {
          Sink sink =
              sinks.computeIfAbsent(
                  mirror,
                  any ->
                      store.outbox().after(mirror, 0).stream()
                          .map(row -> row.parcel().layout().sink())
                          .findFirst()
                          .orElse(null));
          if (sink != null && Stores.of(sink) instanceof ChangeStoreType type) {
            serve(mirror, own -> passChanges(mirror, sink, type, own));
          }
        }
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  /**
   * A report that a stopped bridge has left may name entries that the file no longer has. One that
   * is in trouble may name none.
   */
  private void readRowEntries(Store store) {
    if (store.bridges().running(pipeline) && store.deliveries().isPresent()) {
      store
          .bridges()
          .report(pipeline)
          .filter(report -> !report.tables().isEmpty() || report.trouble().isEmpty())
          .ifPresent(
              report ->
                  rowEntries =
                      report.tables().stream()
                          .map(TableReport::target)
                          .filter(Stores::namesRowStore)
                          .collect(toSet()));
    }
  }

  /** While an entry does not run, another may write its store. */
  private void doubtIdleStores(Store store) {
    Set<String> running =
        rowEntries.stream()
            .flatMap(entry -> store.targetStates().plan(entry).stream())
            .map(plan -> plan.target().name().table())
            .collect(toSet());
    Deliveries deliveries = store.deliveries().orElseThrow();
    deliveries.whole(pipeline).stream()
        .filter(mirror -> !running.contains(mirror))
        .forEach(deliveries::doubt);
  }

  /** Does nothing while a job of this name runs. */
  private void serve(String name, Job job) {
    if (served.add(name)) {
      threads.execute(
          () -> {
            try {
              attempt(job);
            } finally {
              served.remove(name);
            }
          });
    }
  }

  private void keepRows(String entry, Store store) throws InterruptedException {
    Plan plan = store.targetStates().plan(entry).orElse(null);
    if (plan != null && plan.sink() != null) {
      String mirror = plan.target().name().table();
      BooleanSupplier wanted = () -> rowEntries.contains(entry);

      AtomicBoolean moved = new AtomicBoolean();
      new Courier(
              store,
              mirror,
              plan.sink(),
              works -> {
                // New settings can give the entry another mirror, which has a lock of its own.
                Optional<Plan> now =
                    store
                        .targetStates()
                        .plan(entry)
                        .filter(next -> next.target().name().equals(plan.target().name()));
                moved.set(now.isEmpty());
                return new RowRoute(
                    store, delivery(mirror), now.orElseThrow(Route.Outdated::new), wanted, works);
              })
          .run(idle -> wanted.getAsBoolean() && !moved.get());
    }
  }

  private void passChanges(String mirror, Sink sink, ChangeStoreType type, Store store)
      throws InterruptedException {
    new Courier(
            store,
            mirror,
            sink,
            works -> {
              // A waiting parcel may carry settings that the user has changed since.
              Supplier<Sink> newest =
                  () -> store.targetStates().planOf(sink, mirror).map(Plan::sink).orElse(sink);
              Sink opened = newest.get();
              return new ChangeRoute(
                  store.outbox(),
                  mirror,
                  type.open(opened, delivery(mirror)),
                  () -> opened.equals(newest.get()));
            })
        .run(idle -> idle.compareTo(IDLE) < 0);
  }

  private Delivery delivery(String mirror) {
    return new Delivery(pipeline, account, new TableName(StoreSchema.DATABASE, mirror), kafka);
  }

  /** The lanes' writers and the bridge report a target server that is down. */
  private void attempt(Job job) {
    try (Store store = Store.open(account)) {
      job.run(store);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.debug("The outbox cannot be read", e);
      LockSupport.parkNanos(TICK.toNanos());
    }
  }
}
