package dev.sluice.bridge;

import static java.util.Objects.requireNonNull;

import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.work.Health;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.source.ServerIdentity;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.planning.check.Lineup;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The right to be a pipeline's bridge: a named lock on the target server. Its connection also
 * carries the bridge's report, and is dropped by the server when the holder falls silent.
 */
final class Lease implements AutoCloseable {
  private static final int SILENCE_SECONDS = 30;
  private static final Duration WAIT = Duration.ofSeconds(2);
  private static final Duration TICK = Duration.ofMillis(250);

  /** A change of figures alone is saved this often at most, to spare the target's binlog. */
  private static final int FIGURE_TICKS = 4;

  private static final int IDENTITY_TICKS = 40;

  private final Store store;
  private final Account target;
  private final String pipeline;
  private final Health health;
  private final String identity;
  private @Nullable BridgeReport saved;

  private Lease(Store store, Pipeline pipeline, Health health) {
    this.store = store;
    this.target = pipeline.target();
    this.pipeline = pipeline.name();
    this.health = health;
    this.identity = ServerIdentity.of(store.session());
  }

  /**
   * Stands by for as long as another bridge holds the lease, or this one lacks the applied rules.
   */
  static Lease acquire(Lineup lineup, Health health) throws InterruptedException {
    Pipeline pipeline = lineup.get();
    Store store = Servers.connectTarget(pipeline);
    try {
      store.session().endingWhenSilent(SILENCE_SECONDS);
      while (!take(lineup, store, health)) {
        Thread.sleep(1);
      }
      StoreSchema.create(store.session());
      store
          .bridges()
          .report(pipeline.name())
          .ifPresent(earlier -> health.recall(earlier.lastError()));
      Lease lease = new Lease(store, pipeline, health);
      lease.report();
      return lease;
    } catch (RuntimeException | InterruptedException e) {
      store.close();
      throw e;
    }
  }

  private static boolean take(Lineup lineup, Store store, Health health)
      throws InterruptedException {
    Pipeline pipeline = lineup.get();
    if (!lineup.mayRun(store)) {
      health.setTrouble(
          "Other rules have been applied than "
              + pipeline.file()
              + " has. This bridge stands by, and cannot take over until you copy the applied file there.");
      Thread.sleep(WAIT.toMillis());
      return false;
    }
    if (!store.bridges().lock(pipeline.name(), (int) WAIT.toSeconds())) {
      lineup.standBy();
      health.setTrouble(
          "Another bridge is running the pipeline "
              + pipeline.name()
              + ". This one stands by, and takes over when that one ends.");
      return false;
    }
    if (!lineup.claim(store)) {
      store.bridges().unlock(pipeline.name());
      return false;
    }
    return true;
  }

  /** Runs until it is interrupted, or fails because the lease may be lost. */
  void keep() throws InterruptedException {
    for (long tick = 0; ; tick++) {
      if (tick % FIGURE_TICKS == 0) {
        // Also notices a sluice database that was dropped or restored.
        reread();
      }
      if (tick % FIGURE_TICKS == 0
          || !states(health.report()).equals(states(requireNonNull(saved)))) {
        report();
      }
      if (tick % IDENTITY_TICKS == IDENTITY_TICKS - 1) {
        requireSameServer();
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  synchronized void report() {
    BridgeReport now = health.report();
    if (!now.equals(saved)) {
      store.bridges().saveReport(pipeline, StoredJson.write(now));
      saved = now;
    }
  }

  @Override
  public void close() {
    store.close();
  }

  /** A lock on a server that has been replaced keeps no other bridge out. */
  private void requireSameServer() {
    String now;
    try (Session fresh = Session.open(target)) {
      now = ServerIdentity.of(fresh);
    } catch (DatabaseException e) {
      // The session reports a target that takes no new connections.
      return;
    }
    if (!now.equals(identity)) {
      throw new StartOver("another server answers at the target's address");
    }
  }

  private synchronized void reread() {
    saved = store.bridges().report(pipeline).orElse(null);
  }

  private static List<Object> states(BridgeReport report) {
    return List.of(report.trouble(), report.tables().stream().map(TableReport::state).toList());
  }
}
