package dev.sluice.cli.stream;

import com.google.common.collect.Maps;
import dev.sluice.cli.command.ReportCommand;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.status.PipelineStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code sluice stream list}. */
@Command(
    name = "list",
    description = "Shows each entry of the file with its state.",
    footer = "%nExample: sluice stream list examples/users.yml")
final class ListCommand extends ReportCommand {
  /** What {@code --json} prints. An entry that is no stream has no name. */
  public record Listed(@Nullable String name, String source, String target, String state) {
    Listed(TableEntry entry, String state) {
      this(entry.stream(), entry.source(), entry.destination(), state);
    }
  }

  @Override
  public Integer call() {
    Pipeline written = pipeline();
    List<Listed> listed = new ArrayList<>();
    try (Store store = Servers.connectTarget(written)) {
      Pipeline pipeline = TableNames.resolveAsReported(written, store);
      Map<String, PipelineStatus.Table> tables =
          Maps.uniqueIndex(
              PipelineStatus.read(pipeline, store).tables(), PipelineStatus.Table::target);
      for (TableEntry entry : pipeline.running()) {
        PipelineStatus.Table table = tables.get(entry.name());
        listed.add(new Listed(entry, table == null ? "not running" : table.state()));
      }
    }
    written.undeployed().forEach(entry -> listed.add(new Listed(entry, "undeployed")));
    forScripts(Map.of("streams", listed));
    for (Listed row : listed) {
      String name = row.name == null ? "" : row.name + ": ";
      forPeople(name + row.source + " -> " + row.target + ": " + row.state);
    }
    return ExitStatus.FINE;
  }
}
