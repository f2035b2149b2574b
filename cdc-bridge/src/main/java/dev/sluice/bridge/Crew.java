package dev.sluice.bridge;

import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.bridge.work.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Threads that stand and fall together: the first failure is handed to whoever waits for it. */
final class Crew implements AutoCloseable {
  private final List<Thread> threads = new ArrayList<>();
  private boolean closed;
  private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();

  synchronized void start(String name, Worker worker) {
    if (closed) {
      throw new StartOver("the session has ended");
    }
    Thread thread =
        new Thread(
            () -> {
              try {
                worker.run();
              } catch (InterruptedException e) {
                failure.complete(new StartOver("interrupted"));
              } catch (RuntimeException e) {
                failure.complete(e);
              } catch (Error e) {
                failure.complete(new IllegalStateException(e));
              }
            },
            "sluice-" + name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  RuntimeException awaitFailure() throws InterruptedException {
    try {
      return failure.get();
    } catch (ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /** Does not wait: a thread that is stuck in a call finds its session closed when it returns. */
  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }
}
