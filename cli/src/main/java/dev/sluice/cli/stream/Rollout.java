package dev.sluice.cli.stream;

import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.status.PipelineStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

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
        List<PipelineStatus.Table> held = tablesHeld(pipeline, stream, store);
        if (deployed && !held.isEmpty()) {
          return reportStart(stream, held);
        }
        if (!deployed && held.isEmpty()) {
          System.out.println(stream.stream() + " has stopped. Its target keeps its rows.");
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

  private static int reportStart(TableEntry stream, List<PipelineStatus.Table> tables) {
    Optional<PipelineStatus.Table> stopped =
        tables.stream().filter(PipelineStatus.Table::isDown).findFirst();
    System.out.println(
        stream.stream()
            + stopped
                .map(table -> " is deployed, but stopped: " + table.detail())
                .orElse(" is running."));
    return stopped.isPresent() ? ExitStatus.UNHEALTHY : ExitStatus.FINE;
  }

  /** The stream's tables, one for each shard, that the bridge has taken up. */
  private static List<PipelineStatus.Table> tablesHeld(
      Pipeline pipeline, TableEntry stream, Store store) {
    return PipelineStatus.read(
            TableNames.resolveAsReported(pipeline.withEntries(List.of(stream), List.of()), store),
            store)
        .tables()
        .stream()
        .filter(table -> !table.state().equals("not running"))
        .toList();
  }
}
