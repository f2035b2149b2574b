package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sluice.cli.embedded.DataDir;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.status.PipelineStatus;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice status}. */
@Command(
    name = "status",
    description =
        "Shows the state, the lag, rows kept and dropped, and the last error. Exits 1 unless all is well.",
    footer = "%nExample: sluice status examples/users.yml")
public final class StatusCommand extends ReportCommand {
  private static final int CALM = 3;

  @Mixin private final TableOption table = new TableOption();
  @Mixin private final Brevity brevity = new Brevity();

  @Override
  public Integer call() {
    Pipeline file = pipeline();
    PipelineStatus status;
    Store store;
    try {
      store = Servers.connectTarget(file);
    } catch (Refusal e) {
      return report(PipelineStatus.unknown(file, String.valueOf(e.getMessage())), file);
    }
    try (store) {
      Pipeline pipeline = TableNames.resolveAsReported(file, store);
      status =
          PipelineStatus.read(
              pipeline.resolved(table.entriesOf(pipeline), List.of(), List.of()), file, store);
    }
    return report(status, file);
  }

  private int report(PipelineStatus read, Pipeline file) {
    PipelineStatus status =
        !read.running() && read.trouble().isEmpty() && DataDir.isFull(file.dataDir())
            ? read.withTrouble(
                "The disk under "
                    + file.dataDir()
                    + " is full. Free some space; a running sluice run then goes on by itself.")
            : read;
    forScripts(status);
    forPeople(status.pipeline() + ": " + headline(status));
    if (!status.trouble().isEmpty()) {
      forPeople("  " + status.trouble());
    }
    if (status.tables().size() > 1) {
      forPeople("  " + summary(status.tables()));
    }
    brevity.some(status.notes(), "note", note -> forPeople("  Note: " + note), this::forPeople);
    List<PipelineStatus.Table> tables =
        status.tables().stream().sorted(Comparator.comparing(StatusCommand::urgency)).toList();
    brevity.some(
        brevity.fits(tables)
            ? tables
            : tables.stream().filter(each -> status.running() && urgency(each) < CALM).toList(),
        "table",
        this::print,
        this::forPeople);
    if (!brevity.fits(tables)) {
      forPeople("--all shows every table, and --table one.");
    }
    if (status.healthy() || !status.lastError().isEmpty()) {
      forPeople("Last error: " + (status.lastError().isEmpty() ? "none" : status.lastError()));
    }
    return status.healthy() ? ExitStatus.FINE : ExitStatus.UNHEALTHY;
  }

  /** Lower for a table that needs a look sooner. */
  private static int urgency(PipelineStatus.Table table) {
    if (table.needsAttention()) {
      return 0;
    }
    if (table.rejects() > 0 || !table.notices().isEmpty() || table.state().equals("paused")) {
      return 1;
    }
    return table.state().equals("live") && table.detail().isEmpty() ? CALM : 2;
  }

  private static String summary(List<PipelineStatus.Table> tables) {
    Multiset<String> states =
        TreeMultiset.create(Lists.transform(tables, PipelineStatus.Table::state));
    return "%s tables: %s; %s wrong, %s with rejects, %s with held-back columns"
        .formatted(
            count(tables.size()),
            states.entrySet().stream()
                .map(state -> count(state.getCount()) + " " + state.getElement())
                .collect(joining(", ")),
            count(tables.stream().filter(table -> table.wrongRows() > 0).count()),
            count(tables.stream().filter(table -> table.rejects() > 0).count()),
            count(tables.stream().filter(table -> !table.heldBack().isEmpty()).count()));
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
        "  kept %s, dropped %s, deleted %s, rejects %s, lag %s s"
            .formatted(
                count(table.kept()),
                dropped(table),
                count(table.deleted()),
                count(table.rejects()),
                count(table.lagSeconds())));
    if (!table.unapplied().isEmpty()) {
      forPeople("  It lacks the columns of: " + String.join(", ", table.unapplied()));
    }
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
