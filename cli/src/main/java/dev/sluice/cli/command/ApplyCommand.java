package dev.sluice.cli.command;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.database.Dialect;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.admission.Notices;
import dev.sluice.planning.check.Changes;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.show.Preview;
import dev.sluice.proof.show.ViewRows;
import dev.sluice.status.Applying;
import dev.sluice.web.rows.Inserters;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice apply}. */
@Command(
    name = "apply",
    description =
        "Makes the running pipeline follow the file's entries, with no restart. It first shows what each table would gain and lose, and asks.",
    footer = "%nExample: sluice apply examples/users.yml")
public final class ApplyCommand extends FileCommand {
  @Mixin private final Consent consent = new Consent();

  @Option(
      names = "--no-preview",
      description = "Name the tables that change, and do not read their rows.")
  private boolean noPreview;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Pipeline file = pipeline();
    try (Servers servers = Servers.connect(file)) {
      if (!Applying.isPossible(file, servers.store())) {
        throw new Refusal(
            "The pipeline "
                + file.name()
                + " is not running, so there is nothing to apply the file to.",
            "sluice run follows the file when it starts, and sluice preview shows what that does.");
      }
      Edition edition = Edition.of(file);
      Optional<Edition> running =
          servers.store().bridges().report(file.name()).map(BridgeReport::edition);
      if (running.map(Edition::id).equals(Optional.of(edition.id()))) {
        System.out.println("The pipeline already runs these entries.");
      } else {
        show(TableNames.resolve(file, servers), servers);
        if (!consent.isGiven("Apply this?")) {
          System.out.println("Nothing was applied.");
          return ExitStatus.UNHEALTHY;
        }
        Applying.run(file, servers.store());
        System.out.println("Applied. sluice status shows when the tables have caught up.");
      }
      running
          .flatMap(
              before -> edition.describeAgainst(new Edition(edition.entries(), before.settings())))
          .ifPresent(System.out::println);
    }
    return ExitStatus.FINE;
  }

  private void show(Pipeline pipeline, Servers servers) throws InterruptedException {
    Inspection inspection = Inspection.of(pipeline, entry -> true, servers);
    List<Problem> refusals =
        Stream.concat(inspection.refusals().stream(), Inserters.problems(pipeline).stream())
            .toList();
    if (!refusals.isEmpty()) {
      throw new Refusal(refusals);
    }
    Changes changes = Changes.of(pipeline, inspection, servers.store());
    Map<String, TableEntry> entries = Maps.uniqueIndex(pipeline.tables(), TableEntry::name);
    for (Proposal proposal : changes.changed()) {
      show(requireNonNull(entries.get(proposal.plan().name())), proposal, servers);
    }
    for (TableEntry view : changes.views()) {
      System.out.println(
          view.name()
              + "\n  The view would be built"
              + (noPreview
                  ? "."
                  : ". "
                      + new ViewRows(pipeline, view, servers)
                          .preview()
                          .map(preview -> Printing.effects(preview).get(0))
                          .orElse(ViewRows.UNREADABLE)));
    }
    changes
        .removed()
        .forEach(
            name ->
                System.out.println(
                    name + "\n  It would no longer be followed. Its target keeps its rows."));
    inspection
        .stops()
        .forEach(
            problem -> System.out.println("A table would stop: " + problem.in(file().toString())));
    pipeline.notes().forEach(note -> System.out.println("Note: " + note));
    if (changes.changed().isEmpty() && changes.views().isEmpty() && changes.removed().isEmpty()) {
      System.out.println("No row or column would change.");
    }
  }

  private void show(TableEntry entry, Proposal proposal, Servers servers)
      throws InterruptedException {
    System.out.println(entry.name());
    if (entry.readsTopic()) {
      System.out.println("  The rules would apply to the messages from now on.");
    } else if (!noPreview && !proposal.plan().passesOn()) {
      Consumer<String> progress = Printing.progress(entry.name());
      Printing.effects(
              Preview.of(
                  proposal, servers, rows -> progress.accept(Printing.count(rows) + " rows")))
          .forEach(line -> System.out.println("  " + line));
    }
    proposal
        .emptied(entry)
        .forEach(
            output ->
                System.out.println("  It would first empty " + output.name() + " in every row."));
    if (proposal.present() == null && entry.sink() == null) {
      System.out.println("  It would be created.");
    } else if (entry.sink() == null) {
      proposal
          .statements()
          .forEach(statement -> System.out.println("  It would run: " + statement));
    }
    Notices.of(entry, proposal.admission(), Dialect.of(proposal.plan()))
        .forEach(notice -> System.out.println("  " + notice));
  }
}
