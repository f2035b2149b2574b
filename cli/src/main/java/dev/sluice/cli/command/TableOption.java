package dev.sluice.cli.command;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --table}. */
final class TableOption {
  @Option(names = "--table", description = "Only this table.")
  private @Nullable String table;

  List<TableEntry> entriesOf(Pipeline pipeline) {
    return pipeline.entries(table);
  }
}
