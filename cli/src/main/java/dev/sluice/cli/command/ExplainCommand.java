package dev.sluice.cli.command;

import dev.sluice.cli.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.Servers;
import dev.sluice.planning.TableNames;
import dev.sluice.proof.Explanation;
import dev.sluice.proof.ShownRows;
import dev.sluice.proof.TypedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice explain}. */
@Command(
    name = "explain",
    description = "Says why a row is missing from the target, or is as it is.",
    footer = "%nExample: sluice explain examples/users.yml clean.t_user 3")
public final class ExplainCommand extends FileCommand {
  @Parameters(index = "1", paramLabel = "TABLE", description = "The target or the source table.")
  private String table = "";

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "The key's values, in order or as COLUMN=VALUE.")
  private List<String> key = new ArrayList<>();

  @Option(names = "--json", description = "Print one JSON object a target.")
  private boolean json;

  @Override
  public Integer call() {
    Pipeline written = pipeline();
    boolean explained = false;
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      for (Proposal proposal : comparable(pipeline, table, servers)) {
        Optional<List<String>> own = TypedKey.inShard(key, proposal.plan());
        if (own.isEmpty()) {
          continue;
        }
        explained = true;
        Explanation explanation = Explanation.of(proposal, own.get(), servers);
        if (json) {
          Printing.json(explanation);
        } else {
          print(explanation);
        }
      }
    }
    if (!explained) {
      throw new Refusal(
          "No source table of " + table + " can have the key " + String.join(" ", key) + ".",
          "If the key starts with a shard, name one that exists, or leave it out.");
    }
    return ExitStatus.FINE;
  }

  private static void print(Explanation explanation) {
    System.out.println(explanation.target() + ", " + explanation.key());
    System.out.println("  source:   " + row(explanation.source()));
    for (Explanation.RuleVerdict rule : explanation.rules()) {
      System.out.println(
          "  "
              + rule.section()
              + " "
              + rule.name()
              + ": "
              + rule.expression()
              + " -> "
              + rule.result()
              + (rule.saw().isEmpty() ? "" : "  (saw " + ShownRows.line(rule.saw()) + ")"));
    }
    System.out.println("  expected: " + row(explanation.expected()));
    System.out.println("  actual:   " + row(explanation.actual()));
    if (!explanation.reject().isEmpty()) {
      System.out.println("  reject:   " + explanation.reject());
    }
    System.out.println(explanation.conclusion());
  }

  private static String row(Map<String, String> values) {
    return values.isEmpty() ? "no row" : ShownRows.line(values);
  }
}
