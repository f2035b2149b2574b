package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;

import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.proof.verify.Verifier;
import dev.sluice.proof.verify.VerifyReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice verify}. */
@Command(
    name = "verify",
    description =
        "Compares each target with the rules applied to its source. Exits 1 if they differ.",
    footer = "%nExample: sluice verify examples/users.yml --repair")
public final class VerifyCommand extends ReportCommand {
  @Option(
      names = "--repair",
      description = "Mend the keys that differ, through the running bridge.")
  private boolean repair;

  @Mixin private final TableOption table = new TableOption();

  @Option(
      names = "--limit",
      description =
          "Name at most this many keys of each kind in a table; all are counted. Default: ${DEFAULT-VALUE}.")
  private int limit = 1_000;

  @Option(
      names = "--rows-per-second",
      description = "Read the source no faster than this. Default: ${DEFAULT-VALUE}.")
  private int rowsPerSecond = Throttle.DEFAULT.rowsPerSecond();

  @Override
  public Integer call() throws InterruptedException {
    if (rowsPerSecond < 1) {
      throw new Refusal("--rows-per-second is " + rowsPerSecond + ".", "Give a number above 0.");
    }
    Pipeline written = pipeline();
    List<VerifyReport> results = new ArrayList<>();
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      Verifier verifier = new Verifier(pipeline, servers, repair, new Throttle(rowsPerSecond));
      for (TableEntry entry :
          table.entriesOf(pipeline).stream()
              .flatMap(pipeline::withPrivateInputs)
              .distinct()
              .toList()) {
        VerifyReport result = verifier.report(entry, Printing.progress(entry.name()), limit);
        print(result);
        results.add(result);
      }
    }
    forScripts(Map.of("tables", results));
    return results.stream().allMatch(result -> result.right() || !result.comparable())
        ? ExitStatus.FINE
        : ExitStatus.UNHEALTHY;
  }

  private void print(VerifyReport result) {
    if (!result.comparable()) {
      forPeople(result.target() + ": not verified. " + result.note());
      return;
    }
    forPeople(result.target() + ": " + outcome(result) + ". " + figures(result) + ".");
    result.findings().stream().sorted(Comparator.comparing(Finding::kind)).forEach(this::print);
    if (!result.note().isEmpty()) {
      forPeople("  " + result.note());
    } else if (result.disputed() > 0) {
      forPeople(
          "  A disputed row is a fault in Sluice. Write that rule in another way, and report it with the row's values.");
    } else if (!result.right() && !repair) {
      forPeople("  verify --repair mends them.");
    }
  }

  private void print(Finding finding) {
    String kind = finding.kind().name().toLowerCase(Locale.ROOT);
    String columns =
        finding.columns().isEmpty() ? "" : " (" + String.join(", ", finding.columns()) + ")";
    forPeople(
        "  %s %s%s %s".formatted(kind, finding.key(), columns, finding.reason()).stripTrailing());
  }

  private static String outcome(VerifyReport result) {
    if (!result.decided()) {
      return "NOT PROVED";
    }
    if (!result.right()) {
      return "WRONG";
    }
    return result.repaired() > 0 ? "right after repair" : "right";
  }

  private String figures(VerifyReport result) {
    return count(result.rows())
        + " source rows; "
        + "%s missing, %s extra, %s different"
            .formatted(count(result.missing()), count(result.extra()), count(result.different()))
        + (result.disputed() > 0 ? ", " + count(result.disputed()) + " disputed" : "")
        + (repair ? "; " + count(result.repaired()) + " repaired" : "")
        + (result.refused() > 0 ? "; " + count(result.refused()) + " refused" : "");
  }
}
