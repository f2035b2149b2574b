package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;
import static java.util.stream.Collectors.joining;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.PipelineStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice status}. */
@Command(
    name = "status",
    description =
        "Shows the state, the lag, rows kept and dropped, and the last error. Exits 1 unless all is well.",
    footer = "%nExample: sluice status examples/users.yml")
public final class StatusCommand extends FileCommand {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Pipeline pipeline = pipeline();
    PipelineStatus status;
    try (Store store = Servers.connectTarget(pipeline)) {
      status = PipelineStatus.read(TableNames.resolveAsReported(pipeline, store), store);
    } catch (Refusal e) {
      status = PipelineStatus.unknown(pipeline, String.valueOf(e.getMessage()));
    }
    if (json) {
      Printing.json(status);
    } else {
      print(status);
    }
    return status.healthy() ? ExitStatus.FINE : ExitStatus.UNHEALTHY;
  }

  private static void print(PipelineStatus status) {
    if (status.running()) {
      System.out.println(
          status.pipeline()
              + ": running, "
              + (status.healthy() ? "healthy" : "NOT healthy")
              + ", lag "
              + status.lagSeconds()
              + " s, "
              + count(status.recordsBehind())
              + " record(s) waiting in Kafka");
    } else {
      System.out.println(
          status.pipeline()
              + (status.trouble().isEmpty()
                  ? ": not running. Start it with sluice run."
                  : ": unknown"));
    }
    if (!status.trouble().isEmpty()) {
      System.out.println("  " + status.trouble());
    }
    status.tables().forEach(StatusCommand::print);
    System.out.println(
        "Last error: " + (status.lastError().isEmpty() ? "none" : status.lastError()));
  }

  private static void print(PipelineStatus.Table table) {
    long dropped = table.dropped().values().stream().mapToLong(Long::longValue).sum();
    String byRule =
        table.dropped().entrySet().stream()
            .map(rule -> rule.getKey() + " " + count(rule.getValue()))
            .collect(joining(", ", " (", ")"));
    System.out.println(
        table.target()
            + ": "
            + table.state()
            + (table.detail().isEmpty() ? "" : ": " + table.detail()));
    System.out.println(
        "  kept "
            + count(table.kept())
            + ", dropped "
            + count(dropped)
            + (dropped == 0 ? "" : byRule)
            + ", deleted "
            + count(table.deleted())
            + ", rejects "
            + count(table.rejects()));
    System.out.println(
        "  "
            + (table.provedAt() == null
                ? "not proved right yet"
                : "last proved right " + table.provedAt())
            + "; the audit has repaired "
            + count(table.auditRepairs())
            + " row(s)");
  }
}
