package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.Preview;
import dev.sluice.proof.ShownRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice preview}. */
@Command(
    name = "preview",
    description = "Shows what the file would do to today's data. Writes nothing.",
    footer = "%nExample: sluice preview examples/users.yml")
public final class PreviewCommand extends FileCommand {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(names = "--table", description = "Only this table.")
  private @Nullable String table;

  @Override
  public Integer call() throws InterruptedException {
    Pipeline written = pipeline();
    List<Preview> previews = new ArrayList<>();
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      for (Proposal proposal : comparable(pipeline, table, servers)) {
        Consumer<String> progress = Printing.progress(proposal.plan().name());
        previews.add(Preview.of(proposal, servers, rows -> progress.accept(count(rows) + " rows")));
      }
    }
    if (json) {
      Printing.json(Map.of("tables", previews));
    } else {
      previews.forEach(PreviewCommand::print);
    }
    return ExitStatus.FINE;
  }

  private static void print(Preview preview) {
    System.out.println(preview.source() + " -> " + preview.target());
    System.out.println(
        "  "
            + count(preview.rows())
            + " rows: "
            + count(preview.kept())
            + " kept, "
            + count(preview.refused())
            + " refused");
    preview
        .dropped()
        .forEach((rule, rows) -> System.out.println("  " + count(rows) + " dropped by " + rule));
    System.out.println(
        "  The target would gain "
            + count(preview.gain())
            + ", lose "
            + count(preview.lose())
            + " and change "
            + count(preview.change())
            + " row(s).");
    preview
        .statements()
        .forEach(statement -> System.out.println("  A start would run: " + statement));
    for (Preview.Sample sample : preview.samples()) {
      System.out.println("  " + sample.what() + ": " + ShownRows.line(sample.before()));
      if (!sample.after().isEmpty()) {
        System.out.println("    becomes: " + ShownRows.line(sample.after()));
      }
    }
  }
}
