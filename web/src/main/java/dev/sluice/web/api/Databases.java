package dev.sluice.web.api;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import io.javalin.http.HttpStatus;
import java.util.function.Supplier;

/** Connects for the length of one request, so that nothing is held, or stale, between them. */
public record Databases(Supplier<Pipeline> lineup) {
  /** The pipeline, with the entries that run now. */
  public Pipeline pipeline() {
    return lineup.get();
  }

  /** What a request does with its connections. */
  @FunctionalInterface
  public interface Work<C, T> {
    T with(C connections) throws InterruptedException;
  }

  public <T> T onTarget(Work<Store, T> work) throws InterruptedException {
    try (Store store = reach(() -> Servers.connectTarget(pipeline()))) {
      return work.with(store);
    }
  }

  public <T> T onBoth(Work<Servers, T> work) throws InterruptedException {
    try (Servers servers = reach(() -> Servers.connect(pipeline()))) {
      return work.with(servers);
    }
  }

  private static <C> C reach(Supplier<C> connecting) {
    try {
      return connecting.get();
    } catch (Refusal e) {
      throw ApiError.of(HttpStatus.SERVICE_UNAVAILABLE, e);
    }
  }
}
