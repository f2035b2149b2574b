package dev.sluice.cli.stream;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.PipelineStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Waits until a running bridge has followed a change to its file. */
final class Rollout {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Rollout() {}

  /** Prints the outcome, and returns the exit status. */
  static int await(Pipeline pipeline, TableEntry stream, boolean deployed)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    try (Store store = Servers.connectTarget(pipeline)) {
      while (store.bridges().running(pipeline.name())) {
        if (isRunning(pipeline, stream, store) == deployed) {
          System.out.println(
              stream.stream()
                  + (deployed ? " is running." : " has stopped. Its target keeps its rows."));
          return ExitStatus.FINE;
        }
        if (Instant.now().isAfter(deadline)) {
          System.out.println(
              "The file is changed, and the running pipeline has not followed it. Check its log, and that it reads this file.");
          return ExitStatus.UNHEALTHY;
        }
        Thread.sleep(100);
      }
    }
    System.out.println(
        "The file is changed. The pipeline is not running, and follows it when it starts.");
    return ExitStatus.FINE;
  }

  private static boolean isRunning(Pipeline pipeline, TableEntry stream, Store store) {
    return PipelineStatus.read(
            TableNames.resolveAsReported(pipeline.withTables(List.of(stream)), store), store)
        .tables()
        .stream()
        .anyMatch(table -> !table.state().equals("not running"));
  }
}
