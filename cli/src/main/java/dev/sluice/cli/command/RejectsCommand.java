package dev.sluice.cli.command;

import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.show.ShownReject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice rejects}. */
@Command(
    name = "rejects",
    description = "Lists the rows that are refused at present: key, column and reason.",
    footer = "%nExample: sluice rejects examples/users.yml")
public final class RejectsCommand extends ReportCommand {
  @Mixin private final TableOption table = new TableOption();

  @Override
  public Integer call() {
    Pipeline pipeline = pipeline();
    long listed = 0;
    Set<String> outlooks = new LinkedHashSet<>();
    try (Store store = Servers.connectTarget(pipeline)) {
      List<TableEntry> entries = table.entriesOf(TableNames.resolveAsReported(pipeline, store));
      for (TableEntry entry : store.hasSchema() ? entries : List.<TableEntry>of()) {
        String target = entry.name();
        for (List<Rejects.Row> page : store.rejects().pages(target, false)) {
          page.forEach(row -> print(ShownReject.of(target, row)));
          listed += page.size();
          outlooks.add(outlook(entry));
        }
      }
    }
    forPeople(
        listed == 0
            ? "No rejects."
            : Printing.count(listed) + " reject(s). " + String.join(" ", outlooks));
    return ExitStatus.FINE;
  }

  private static String outlook(TableEntry entry) {
    return entry.readsTopic()
        ? "A topic's message is not tried again: mend it, and send it anew."
        : "A row's reject goes when the row or the target is mended.";
  }

  private void print(ShownReject reject) {
    String column = reject.column().isEmpty() ? "" : reject.column() + ": ";
    forScripts(reject);
    forPeople(reject.table() + "  " + reject.key() + "  " + column + reject.reason());
  }
}
