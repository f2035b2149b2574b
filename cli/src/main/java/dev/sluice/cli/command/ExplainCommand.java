package dev.sluice.cli.command;

import com.google.common.collect.Lists;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.show.Explanation;
import dev.sluice.proof.show.ShownRows;
import dev.sluice.proof.show.TypedKey;
import dev.sluice.proof.show.ViewRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sluice explain}. */
@Command(
    name = "explain",
    description = "Says why a row is missing from the target, or is as it is.",
    footer = "%nExample: sluice explain examples/users.yml clean.t_user 3")
public final class ExplainCommand extends ReportCommand {
  @Parameters(index = "1", paramLabel = "TABLE", description = "The target or the source table.")
  private String table = "";

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "The key's values, in order or as COLUMN=VALUE.")
  private List<String> key = new ArrayList<>();

  @Override
  public Integer call() {
    Pipeline written = pipeline();
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      List<TableEntry> entries =
          pipeline.entries(table).stream()
              .flatMap(
                  entry ->
                      entry.onePer() == null ? Stream.of(entry) : pipeline.withPrivateInputs(entry))
              .distinct()
              .toList();
      List<Proposal> proposals = Proposals.ofComparable(entries, pipeline, servers);
      if (proposals.isEmpty() && entries.stream().noneMatch(TableEntry::isView)) {
        throw new Refusal(
            "No row of " + table + " can be explained.",
            "sluice rejects lists its refused rows, and sluice status what each rule dropped.");
      }
      List<Explanation> explanations = new ArrayList<>();
      for (Proposal proposal : proposals) {
        TypedKey.inShard(key, proposal.plan())
            .ifPresent(own -> explanations.add(Explanation.of(proposal, own, servers)));
      }
      entries.stream()
          .filter(TableEntry::isView)
          .forEach(view -> explanations.add(new ViewRows(pipeline, view, servers).explain(key)));
      if (explanations.isEmpty()) {
        throw new Refusal(
            "No source table of " + table + " can have the key " + String.join(" ", key) + ".",
            "If the key starts with a shard, name one that exists, or leave it out.");
      }
      explanations.forEach(
          each -> print(each, Lists.transform(pipeline.views(), TableEntry::name)));
    }
    return ExitStatus.FINE;
  }

  private void print(Explanation explanation, List<String> views) {
    forScripts(explanation);
    forPeople(explanation.target() + ", " + explanation.key());
    if (!explanation.source().isEmpty() || !views.contains(explanation.target())) {
      forPeople("  source:   " + row(explanation.source()));
    }
    for (Explanation.RuleVerdict rule : explanation.rules()) {
      String saw = rule.saw().isEmpty() ? "" : "  (saw " + ShownRows.line(rule.saw()) + ")";
      forPeople(
          "  %s %s: %s -> %s%s"
              .formatted(rule.section(), rule.name(), rule.expression(), rule.result(), saw));
    }
    forPeople("  expected: " + row(explanation.expected()));
    forPeople("  actual:   " + row(explanation.actual()));
    if (!explanation.reject().isEmpty()) {
      forPeople("  reject:   " + explanation.reject());
    }
    forPeople(explanation.conclusion());
  }

  private static String row(Map<String, String> values) {
    return values.isEmpty() ? "no row" : ShownRows.line(values);
  }
}
