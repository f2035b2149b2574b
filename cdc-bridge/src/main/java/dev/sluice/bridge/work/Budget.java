package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.ScanLimits;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.source.ReplicaState;
import dev.sluice.proof.compare.Pace;
import dev.sluice.proof.compare.Throttle;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The one pace of all first copies, reconciles and audits. They take turns on one timeline, which
 * allows the file's rate and two thirds of one connection's time. While the source is busy, or a
 * replica is behind, they only trickle: a table that is owed a scan may be wrong until it is done.
 * Thread-safe.
 */
public final class Budget implements Pace, AutoCloseable {
  private static final int TRICKLE_ROWS_PER_SECOND = 1_000;
  private static final long ASK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Account source;
  private final Supplier<ScanLimits> limits;
  private final Map<Account, Session> sessions = new ConcurrentHashMap<>();
  private long freeAtNanos = System.nanoTime();
  private long askedAtNanos = freeAtNanos - ASK_NANOS;
  private volatile String brake = "";

  /** The limits are asked for at each step, so they can change. */
  public Budget(Account source, Supplier<ScanLimits> limits) {
    this.source = source;
    this.limits = limits;
  }

  /** Why scans only trickle, or nothing. */
  String brake() {
    return brake;
  }

  @Override
  public int rowsAtOnce() {
    return new Throttle(rate()).rowsAtOnce();
  }

  @Override
  public void rest(long rows, long sourceNanos, long elapsedNanos) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    long due = Math.max(sourceNanos * 3 / 2, rows * 1_000_000_000L / rate());
    TimeUnit.NANOSECONDS.sleep(reserve(due, elapsedNanos));
  }

  @Override
  public void close() {
    sessions.values().forEach(Session::close);
  }

  private synchronized long reserve(long due, long elapsedNanos) {
    long now = System.nanoTime();
    freeAtNanos = now + Math.max(freeAtNanos - now, -elapsedNanos) + due;
    return freeAtNanos - now;
  }

  private synchronized int rate() {
    ScanLimits now = limits.get();
    if (System.nanoTime() - askedAtNanos >= ASK_NANOS) {
      brake =
          Stream.concat(Stream.of(source), now.replicas().stream())
              .map(server -> strain(server, now))
              .filter(why -> !why.isEmpty())
              .findFirst()
              .orElse("");
      askedAtNanos = System.nanoTime();
    }
    return brake.isEmpty()
        ? now.rowsPerSecond()
        : Math.min(now.rowsPerSecond(), TRICKLE_ROWS_PER_SECOND);
  }

  private String strain(Account server, ScanLimits now) {
    boolean isSource = server.equals(source);
    String name = isSource ? "the source" : "the replica " + server.hosts().get(0);
    try {
      Session session = sessions.computeIfAbsent(server, Session::open);
      long threads =
          isSource
              ? Long.parseLong(
                  requireNonNull(
                      session.query("SHOW GLOBAL STATUS LIKE 'Threads_running'").get(0).get(1)))
              : 0;
      if (threads > now.threadsRunning()) {
        return name + " has " + threads + " threads running";
      }
      Optional<ReplicaState> replica = ReplicaState.read(session);
      if (!isSource && replica.filter(state -> state.measured() && !state.stopped()).isEmpty()) {
        return name + " is not replicating, or the account may not see its status";
      }
      long behind = replica.map(ReplicaState::secondsBehind).orElse(0L);
      return behind > now.replicaLag().toSeconds() ? name + " is " + behind + " s behind" : "";
    } catch (DatabaseException | Refusal e) {
      Optional.ofNullable(sessions.remove(server)).ifPresent(Session::close);
      // Other workers report a source that is down.
      return isSource ? "" : name + " does not answer";
    }
  }
}
