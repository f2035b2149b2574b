package dev.sluice.status;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.database.store.Applies;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Has a running bridge follow its file, from any machine. */
public final class Applying {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Applying() {}

  /** Whether a bridge runs that can be asked. */
  public static boolean isPossible(Pipeline pipeline, Store store) {
    return store.bridges().running(pipeline.name()) && store.applies().isPresent();
  }

  /**
   * Returns once the bridge runs this file's entries. Its tables then catch up by themselves.
   *
   * @throws Refusal with the bridge's reason, or if it does not answer; nothing is then applied
   */
  public static void run(Pipeline file, Store store) throws InterruptedException {
    Applies applies = store.applies().orElseThrow();
    String wanted = Edition.of(file).id();
    Instant deadline = Instant.now().plus(PATIENCE);
    applies.ask(file.name(), wanted);
    while (true) {
      Applies.Row request = applies.of(file.name());
      if (request == null || !request.wanted().equals(wanted)) {
        throw new Refusal(
            "Another version of the file was applied meanwhile.",
            "Look at the file, and try again.");
      }
      String answer = request.answer();
      boolean late = Instant.now().isAfter(deadline) || !store.bridges().running(file.name());
      if (answer == null && late) {
        applies.answer(
            file.name(),
            wanted,
            "The running pipeline did not answer. Mend what sluice status shows, and try again.");
      } else if (answer != null && !answer.isEmpty()) {
        throw new Refusal("Nothing was applied. " + answer, "");
      } else if (answer != null && (late || runs(file, wanted, store))) {
        return;
      }
      Thread.sleep(100);
    }
  }

  private static boolean runs(Pipeline file, String edition, Store store) {
    return store
        .bridges()
        .report(file.name())
        .map(BridgeReport::edition)
        .map(Edition::id)
        .equals(Optional.of(edition));
  }
}
