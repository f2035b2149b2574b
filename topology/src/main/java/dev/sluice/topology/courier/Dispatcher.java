package dev.sluice.topology.courier;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.store.Delivery;
import dev.sluice.store.SinkWriter;
import dev.sluice.store.Stores;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a courier, on a thread of its own, for each of a pipeline's sinks that has parcels. */
public final class Dispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration TICK = Duration.ofSeconds(1);

  private interface Job {
    void run(Store store) throws InterruptedException;
  }

  private final String pipeline;
  private final Account account;
  private final KafkaAccess kafka;
  private final Set<String> served = ConcurrentHashMap.newKeySet();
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
        store.outbox().waiting(pipeline).stream().filter(served::add).forEach(this::serve);
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  private void serve(String mirror) {
    threads.execute(
        () -> {
          try {
            attempt(store -> new Courier(store, mirror, sink -> open(sink, mirror, store)).run());
          } finally {
            served.remove(mirror);
          }
        });
  }

  private SinkWriter open(Sink sink, String mirror, Store store) throws InterruptedException {
    // A waiting parcel may carry settings that the user has changed since.
    Sink newest = store.targetStates().planOf(sink, mirror).map(Plan::sink).orElse(sink);
    return Stores.of(newest)
        .open(
            newest,
            new Delivery(pipeline, account, new TableName(StoreSchema.DATABASE, mirror), kafka));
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
