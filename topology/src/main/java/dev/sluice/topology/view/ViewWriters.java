package dev.sluice.topology.view;

import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.views.run.Build;
import dev.sluice.views.run.Relay;
import dev.sluice.views.run.ViewWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a writer going, on a thread of its own, for each of one task's share of a pipeline's views.
 */
public final class ViewWriters implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ViewWriters.class);
  private static final Duration TICK = Duration.ofSeconds(1);

  private final String pipeline;
  private final Account account;
  private final Predicate<String> share;
  private final Supplier<@Nullable MaskKey> maskKey;
  private final Map<String, Future<?>> writers = new HashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-view-%d").build());

  private ViewWriters(
      String pipeline,
      Account account,
      Supplier<@Nullable MaskKey> maskKey,
      Predicate<String> share) {
    this.maskKey = maskKey;
    this.pipeline = pipeline;
    this.account = account;
    this.share = share;
  }

  /** Takes this task's number, and how many tasks there are. */
  public static ViewWriters start(
      String pipeline, Account target, Supplier<@Nullable MaskKey> maskKey, int task, int tasks) {
    ViewWriters writers =
        new ViewWriters(
            pipeline, target, maskKey, view -> Math.floorMod(view.hashCode(), tasks) == task);
    writers.threads.execute(writers::dispatch);
    return writers;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void dispatch() {
    while (!threads.isShutdown()) {
      try (Store store = Store.open(account)) {
        while (true) {
          List<Views.Row> views = store.views().map(all -> all.all(pipeline)).orElse(List.of());
          follow(views.stream().filter(view -> view.runs() && share.test(view.target())).toList());
          Thread.sleep(TICK.toMillis() * (views.isEmpty() && store.hasSchema() ? 2 : 1));
        }
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException e) {
        LOG.debug("The views cannot be listed", e);
        LockSupport.parkNanos(TICK.toNanos());
      }
    }
  }

  private void follow(List<Views.Row> views) {
    Set<String> builds = views.stream().map(Views.Row::build).collect(toSet());
    writers
        .entrySet()
        .removeIf(
            writer ->
                writer.getValue().isDone()
                    || (!builds.contains(writer.getKey()) && writer.getValue().cancel(true)));
    views.forEach(
        view -> writers.computeIfAbsent(view.build(), any -> threads.submit(() -> write(view))));
  }

  /** Ends at the first fault. The next tick starts it again. */
  private void write(Views.Row view) {
    try (Store store = Store.open(account)) {
      try {
        Optional<Build> build = Build.of(view, store);
        if (build.isPresent()) {
          Relay relay =
              build.get().program().feedsSink()
                  ? new SinkRelay(
                      store,
                      pipeline,
                      store.targetStates().plan(view.target()).orElseThrow(),
                      maskKey.get())
                  : null;
          keepWriting(new ViewWriter(store, build.get(), relay));
        }
      } catch (Refusal | DatabaseException | Cleaner.WrongKey e) {
        store.session().execute("ROLLBACK");
        store.views().orElseThrow().noteError(view, ViewWriter.describe(e));
        throw e;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.debug("{} cannot be written", view.target(), e);
    }
  }

  /** The longer a view has been idle, the less often its queues are looked at. */
  private static void keepWriting(ViewWriter writer) throws InterruptedException {
    Instant busyAt = Instant.now();
    for (ViewWriter.Turn turn = writer.turn();
        turn != ViewWriter.Turn.REPLACED;
        turn = writer.turn()) {
      busyAt = turn == ViewWriter.Turn.WROTE ? Instant.now() : busyAt;
      Thread.sleep(
          turn == ViewWriter.Turn.WROTE
              ? 0
              : Math.min(500, 10 + Duration.between(busyAt, Instant.now()).toMillis() / 100));
    }
  }
}
