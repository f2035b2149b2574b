package dev.sluice.web.api;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.database.store.Applies;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import io.javalin.http.HttpStatus;
import java.util.Optional;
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

  /**
   * For work that shows the source's rows. A standby's entries may hide less than those that run.
   */
  public <T> T underRunningRules(Work<Servers, T> work) throws InterruptedException {
    return onBoth(
        servers -> {
          if (runningEdition(servers.store())
              .filter(id -> !id.equals(Edition.of(pipeline()).id()))
              .isPresent()) {
            throw new ApiError(
                HttpStatus.SERVICE_UNAVAILABLE,
                "This process has other entries than the running bridge.",
                "Ask the bridge that runs. If this is that one, try again in a moment.");
          }
          return work.with(servers);
        });
  }

  public <T> T onBoth(Work<Servers, T> work) throws InterruptedException {
    try (Servers servers = reach(() -> Servers.connect(pipeline()))) {
      return work.with(servers);
    }
  }

  /** A bridge that is starting reports none. */
  private Optional<String> runningEdition(Store store) {
    String name = pipeline().name();
    return (store.hasSchema() ? store.bridges().report(name) : Optional.<BridgeReport>empty())
        .map(BridgeReport::edition)
        .map(Edition::id)
        .or(() -> store.applies().map(applies -> applies.of(name)).map(Applies.Row::applied));
  }

  private static <C> C reach(Supplier<C> connecting) {
    try {
      return connecting.get();
    } catch (Refusal e) {
      throw ApiError.of(HttpStatus.SERVICE_UNAVAILABLE, e);
    }
  }
}
