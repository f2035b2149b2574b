package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;
import static java.util.stream.Collectors.joining;

import dev.sluice.cli.embedded.DataDir;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.status.PipelineStatus;
import picocli.CommandLine.Command;

/** {@code sluice status}. */
@Command(
    name = "status",
    description =
        "Shows the state, the lag, rows kept and dropped, and the last error. Exits 1 unless all is well.",
    footer = "%nExample: sluice status examples/users.yml")
public final class StatusCommand extends ReportCommand {
  @Override
  public Integer call() {
    Pipeline pipeline = pipeline();
    PipelineStatus status;
    try (Store store = Servers.connectTarget(pipeline)) {
      status = PipelineStatus.read(TableNames.resolveAsReported(pipeline, store), store);
    } catch (Refusal e) {
      status = PipelineStatus.unknown(pipeline, String.valueOf(e.getMessage()));
    }
    if (!status.running() && status.trouble().isEmpty() && DataDir.isFull(pipeline.dataDir())) {
      status =
          status.withTrouble(
              "The disk under "
                  + pipeline.dataDir()
                  + " is full. Free some space; a running sluice run then goes on by itself.");
    }
    print(status);
    return status.healthy() ? ExitStatus.FINE : ExitStatus.UNHEALTHY;
  }

  private void print(PipelineStatus status) {
    forScripts(status);
    forPeople(status.pipeline() + ": " + headline(status));
    if (!status.trouble().isEmpty()) {
      forPeople("  " + status.trouble());
    }
    status.notes().forEach(note -> forPeople("  Note: " + note));
    status.tables().forEach(this::print);
    if (status.healthy() || !status.lastError().isEmpty()) {
      forPeople("Last error: " + (status.lastError().isEmpty() ? "none" : status.lastError()));
    }
  }

  private static String headline(PipelineStatus status) {
    if (!status.running()) {
      return status.trouble().isEmpty() ? "not running. Start it with sluice run." : "NOT healthy";
    }
    String health = status.healthy() ? "healthy" : "NOT healthy";
    return "running, %s, lag %s s, %s record(s) waiting in Kafka"
        .formatted(health, status.lagSeconds(), count(status.recordsBehind()));
  }

  private void print(PipelineStatus.Table table) {
    String detail = table.detail().isEmpty() ? "" : ": " + table.detail();
    String proof =
        table.provedAt() == null ? "not proved right yet" : "last proved right " + table.provedAt();
    forPeople(table.target() + ": " + table.state() + detail);
    forPeople(
        "  kept %s, dropped %s, deleted %s, rejects %s"
            .formatted(
                count(table.kept()),
                dropped(table),
                count(table.deleted()),
                count(table.rejects())));
    table.notices().forEach(notice -> forPeople("  " + notice));
    if (table.wrongRows() > 0) {
      forPeople(
          "  WRONG: verify found "
              + count(table.wrongRows())
              + " wrong row(s). verify --repair mends them.");
    } else if (table.provable()) {
      forPeople(
          "  %s; the audit has repaired %s row(s)".formatted(proof, count(table.auditRepairs())));
    }
  }

  private static String dropped(PipelineStatus.Table table) {
    long total = table.dropped().values().stream().mapToLong(Long::longValue).sum();
    String byRule =
        table.dropped().entrySet().stream()
            .map(rule -> rule.getKey() + " " + count(rule.getValue()))
            .collect(joining(", ", " (", ")"));
    return count(total) + (total == 0 ? "" : byRule);
  }
}
