package dev.sluice.cli.command;

import dev.sluice.cli.embedded.ParentWatch;
import dev.sluice.cli.running.RunningPipeline;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.cli.shell.Optimizer;
import dev.sluice.cli.shell.Shutdown;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.store.Stores;
import dev.sluice.web.WebServer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code sluice run}. */
@Command(
    name = "run",
    description = "Runs the whole pipeline until it is stopped.",
    footer = "%nExample: sluice run examples/users.yml")
public final class RunCommand extends FileCommand {
  @Override
  public Integer call() throws InterruptedException {
    ParentWatch.start();
    Shutdown.handleSignals();
    Optimizer.limit();
    Pipeline pipeline = pipeline();
    if (Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
        .map(TableEntry::sink)
        .anyMatch(sink -> sink != null && Stores.of(sink).takesStandardOutput(sink))) {
      System.setOut(System.err);
    }
    try (RunningPipeline running = RunningPipeline.start(pipeline)) {
      printLink(running.web());
      announceAndWait(running.pipeline());
    }
    return ExitStatus.FINE;
  }

  static void printLink(@Nullable WebServer web) {
    if (web != null) {
      System.out.println("Dashboard: " + web.link());
    }
  }

  static void announceAndWait(Pipeline pipeline) throws InterruptedException {
    System.out.println(
        "Ready. The pipeline "
            + pipeline.name()
            + " follows "
            + pipeline.running().stream().filter(entry -> !entry.isPrivate()).count()
            + " table(s); no later commit can be missed.");
    Shutdown.await();
    System.out.println("Stopping.");
  }
}
