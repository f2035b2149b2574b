package dev.sluice.cli.command;

import dev.sluice.bridge.Bridge;
import dev.sluice.cli.embedded.ParentWatch;
import dev.sluice.cli.running.Http;
import dev.sluice.cli.running.Preflight;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.cli.shell.Optimizer;
import dev.sluice.cli.shell.Shutdown;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.planning.check.Lineup;
import dev.sluice.web.WebServer;
import picocli.CommandLine.Command;

/** {@code sluice bridge}. */
@Command(
    name = "bridge",
    description = "Runs only Canal to Kafka, for a topology on a Storm cluster.",
    footer = "%nExample: sluice bridge pipeline.yml")
public final class BridgeCommand extends FileCommand {
  @Override
  @SuppressWarnings("try")
  public Integer call() throws InterruptedException {
    ParentWatch.start();
    Shutdown.handleSignals();
    Optimizer.limit();
    Pipeline pipeline = pipeline();
    KafkaAccess kafka = pipeline.kafka();
    if (kafka == null) {
      throw new Refusal(
          "The file names no Kafka for the bridge to write to.",
          "Add kafka: {bootstrap-servers: HOST:PORT}, or use sluice run, which embeds a broker.");
    }
    Lineup lineup = new Lineup(Preflight.clear(pipeline));
    // A bridge that stands by is not ready, and answers probes all the same.
    try (WebServer web = Http.serve(lineup)) {
      RunCommand.printLink(web);
      try (Bridge bridge = Bridge.start(lineup, kafka)) {
        RunCommand.announceAndWait(lineup.get());
      }
    }
    return ExitStatus.FINE;
  }
}
