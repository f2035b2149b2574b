package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;

import com.google.common.collect.Iterables;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.show.Preview;
import dev.sluice.proof.show.ShownRows;
import dev.sluice.proof.show.ViewRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice preview}. */
@Command(
    name = "preview",
    description = "Shows what the file would do to today's data. Writes nothing.",
    footer = "%nExample: sluice preview examples/users.yml")
public final class PreviewCommand extends ReportCommand {
  @Mixin private final TableOption table = new TableOption();

  @Override
  public Integer call() throws InterruptedException {
    Pipeline written = pipeline();
    List<Preview> previews = new ArrayList<>();
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      for (Proposal proposal :
          Proposals.ofComparable(
              table.entriesOf(pipeline).stream().filter(entry -> !entry.isCopy()).toList(),
              pipeline,
              servers)) {
        Consumer<String> progress = Printing.progress(proposal.plan().name());
        previews.add(Preview.of(proposal, servers, rows -> progress.accept(count(rows) + " rows")));
      }
      for (TableEntry view : Iterables.filter(table.entriesOf(pipeline), TableEntry::isView)) {
        new ViewRows(pipeline, view, servers)
            .preview()
            .ifPresentOrElse(
                previews::add,
                () -> System.err.println(view.name() + " is left out. " + ViewRows.UNREADABLE));
      }
    }
    forScripts(Map.of("tables", previews));
    previews.forEach(this::print);
    return ExitStatus.FINE;
  }

  private void print(Preview preview) {
    forPeople(preview.source() + " -> " + preview.target());
    forPeople(
        "  %s rows: %s kept, %s refused"
            .formatted(count(preview.rows()), count(preview.kept()), count(preview.refused())));
    preview
        .dropped()
        .forEach((rule, rows) -> forPeople("  " + count(rows) + " dropped by " + rule));
    Printing.effects(preview).forEach(line -> forPeople("  " + line));
    preview.statements().forEach(statement -> forPeople("  A start would run: " + statement));
    for (Preview.Sample sample : preview.samples()) {
      forPeople("  " + sample.what() + ": " + ShownRows.line(sample.before()));
      if (!sample.after().isEmpty()) {
        forPeople("    becomes: " + ShownRows.line(sample.after()));
      }
    }
  }
}
