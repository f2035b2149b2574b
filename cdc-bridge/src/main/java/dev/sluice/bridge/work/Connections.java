package dev.sluice.bridge.work;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.database.store.Servers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The workers' connections to the two servers. A statement on them waits only a second for a lock,
 * so that one locked table holds up no other. Thread-safe.
 */
public final class Connections implements AutoCloseable {
  /** A proxy or a firewall may drop a connection that is idle for longer. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(50);

  /** Work on the two servers. */
  interface Job<T> {
    T run(Servers servers) throws InterruptedException;
  }

  private record Idle(Servers servers, long sinceNanos) {}

  private final Pipeline pipeline;
  private final Deque<Idle> idle = new ArrayDeque<>();
  private final Set<Servers> open = new HashSet<>();
  private boolean closed;

  public Connections(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** A pair that is the caller's own to close. */
  public static Servers open(Pipeline pipeline) {
    Servers servers = Servers.connect(pipeline);
    try {
      servers.source().waitingForLocks(1);
      servers.store().session().waitingForLocks(1);
      return servers;
    } catch (RuntimeException e) {
      servers.close();
      throw e;
    }
  }

  /** A pair on which the job failed may be in a transaction, and is not used again. */
  <T> T use(Job<T> job) throws InterruptedException {
    Servers servers = take();
    boolean sound = false;
    try {
      T result = job.run(servers);
      sound = true;
      return result;
    } finally {
      giveBack(servers, sound);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.forEach(Servers::close);
  }

  private Servers take() {
    synchronized (this) {
      while (!idle.isEmpty() && System.nanoTime() - idle.getLast().sinceNanos > IDLE_NANOS) {
        giveBack(idle.removeLast().servers, false);
      }
      if (!idle.isEmpty()) {
        return idle.pop().servers;
      }
    }
    Servers servers = open(pipeline);
    synchronized (this) {
      open.add(servers);
      return servers;
    }
  }

  private synchronized void giveBack(Servers servers, boolean sound) {
    if (sound && !closed) {
      idle.push(new Idle(servers, System.nanoTime()));
    } else {
      open.remove(servers);
      servers.close();
    }
  }
}
