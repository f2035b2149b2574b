package dev.sluice.cli.command;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.ShownReject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice rejects}. */
@Command(
    name = "rejects",
    description = "Lists the rows that are refused at present: key, column and reason.",
    footer = "%nExample: sluice rejects examples/users.yml")
public final class RejectsCommand extends FileCommand {
  @Option(names = "--json", description = "Print one JSON object a line.")
  private boolean json;

  @Option(names = "--table", description = "Only this table.")
  private @Nullable String table;

  @Override
  public Integer call() {
    Pipeline pipeline = pipeline();
    long listed = 0;
    try (Store store = Servers.connectTarget(pipeline)) {
      List<TableEntry> entries = TableNames.resolveAsReported(pipeline, store).entries(table);
      for (TableEntry entry : store.hasSchema() ? entries : List.<TableEntry>of()) {
        String target = entry.name();
        for (List<Rejects.Row> page : store.rejects().pages(target, false)) {
          page.forEach(row -> print(ShownReject.of(target, row)));
          listed += page.size();
        }
      }
    }
    if (!json) {
      System.out.println(
          listed == 0
              ? "No rejects."
              : Printing.count(listed)
                  + " reject(s). Each goes when its row or the target is mended.");
    }
    return ExitStatus.FINE;
  }

  private void print(ShownReject entry) {
    if (json) {
      Printing.json(entry);
    } else {
      System.out.println(
          entry.table()
              + "  "
              + entry.key()
              + "  "
              + (entry.column().isEmpty() ? "" : entry.column() + ": ")
              + entry.reason());
    }
  }
}
