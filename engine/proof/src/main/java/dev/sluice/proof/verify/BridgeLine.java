package dev.sluice.proof.verify;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** How {@code verify} reaches a bridge, which may be on another machine: by the sluice database. */
final class BridgeLine {
  private static final Duration POLL = Duration.ofMillis(50);

  /** How long a bridge may report trouble before it is no longer waited for. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final String pipeline;
  private final Store store;
  private Instant lastHealthy = Instant.now();

  /** The bridge cannot answer. The message says why. */
  static final class Unanswered extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unanswered(String reason) {
      super(reason);
    }
  }

  BridgeLine(String pipeline, Store store) {
    this.pipeline = pipeline;
    this.store = store;
  }

  boolean running() {
    return store.bridges().running(pipeline) && store.hasSchema();
  }

  /**
   * Waits while the table is being copied or reconciled, but not for ever if one pass follows
   * another.
   *
   * @return the table's state, or nothing if the bridge does not have the table
   */
  Optional<TableReport> awaitCalm(String target, Consumer<String> progress)
      throws InterruptedException {
    lastHealthy = Instant.now();
    long firstPasses = Long.MAX_VALUE;
    while (true) {
      BridgeReport report = healthyReport();
      Optional<TableReport> table = report.table(target);
      if (table.isPresent()) {
        TableReport.State state = table.get().state();
        firstPasses = Math.min(firstPasses, table.get().passes());
        if (state == TableReport.State.LIVE
            || state == TableReport.State.STOPPED
            || state == TableReport.State.PAUSED
            || table.get().passes() > firstPasses + 1) {
          return table;
        }
        progress.accept("waiting while it is " + state.name().toLowerCase(Locale.ROOT));
      } else if (!report.tables().isEmpty()) {
        return table;
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  Answer ask(Question question) throws InterruptedException {
    lastHealthy = Instant.now();
    String id = UUID.randomUUID().toString();
    store.requests().ask(id, pipeline, StoredJson.write(question));
    try {
      String answer;
      while ((answer = store.requests().answerTo(id)) == null) {
        healthyReport();
        Thread.sleep(POLL.toMillis());
      }
      return StoredJson.read(answer, Answer.class);
    } finally {
      store.requests().withdraw(id);
    }
  }

  private BridgeReport healthyReport() {
    if (!running()) {
      throw new Unanswered("The bridge stopped meanwhile. Run verify again.");
    }
    BridgeReport report =
        store.bridges().report(pipeline).orElse(BridgeReport.of("It has not reported yet."));
    if (report.trouble().isEmpty()) {
      lastHealthy = Instant.now();
    } else if (Instant.now().isAfter(lastHealthy.plus(PATIENCE))) {
      throw new Unanswered(
          "The pipeline is not moving, so rows in flight cannot be told from wrong ones: "
              + report.trouble());
    }
    return report;
  }
}
