package dev.sluice.cli.command;

import static dev.sluice.cli.command.Printing.count;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.Finding;
import dev.sluice.proof.Throttle;
import dev.sluice.proof.Verifier;
import dev.sluice.proof.VerifyReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice verify}. */
@Command(
    name = "verify",
    description =
        "Compares each target with the rules applied to its source. Exits 1 if they differ.",
    footer = "%nExample: sluice verify examples/users.yml --repair")
public final class VerifyCommand extends FileCommand {
  @Option(
      names = "--repair",
      description = "Mend the keys that differ, through the running bridge.")
  private boolean repair;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(names = "--table", description = "Only this table.")
  private @Nullable String table;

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
      for (TableEntry entry : pipeline.entries(table)) {
        VerifyReport result = verifier.report(entry, Printing.progress(entry.name()), limit);
        if (!json) {
          print(result);
        }
        results.add(result);
      }
    }
    if (json) {
      Printing.json(Map.of("tables", results));
    }
    return results.stream().allMatch(result -> result.right() || !result.comparable())
        ? ExitStatus.FINE
        : ExitStatus.UNHEALTHY;
  }

  private void print(VerifyReport result) {
    if (!result.comparable()) {
      System.out.println(result.target() + ": not verified. " + result.note());
      return;
    }
    String outcome =
        !result.decided()
            ? "NOT PROVED"
            : !result.right() ? "WRONG" : result.repaired() > 0 ? "right after repair" : "right";
    System.out.println(
        result.target()
            + ": "
            + outcome
            + ". "
            + count(result.rows())
            + " source rows; "
            + count(result.missing())
            + " missing, "
            + count(result.extra())
            + " extra, "
            + count(result.different())
            + " different"
            + (repair ? "; " + count(result.repaired()) + " repaired" : "")
            + (result.refused() > 0 ? "; " + count(result.refused()) + " refused" : "")
            + ".");
    result.findings().stream()
        .sorted(Comparator.comparing(Finding::kind))
        .forEach(
            finding ->
                System.out.println(
                    ("  "
                            + finding.kind().name().toLowerCase(Locale.ROOT)
                            + " "
                            + finding.key()
                            + (finding.columns().isEmpty()
                                ? ""
                                : " (" + String.join(", ", finding.columns()) + ")")
                            + " "
                            + finding.reason())
                        .stripTrailing()));
    if (!result.note().isEmpty()) {
      System.out.println("  " + result.note());
    } else if (!result.right() && !repair) {
      System.out.println("  verify --repair mends them.");
    }
  }
}
