package dev.sluice.planning.check;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Ddl;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.ownership.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Everything that the servers have against a pipeline. Making one writes nothing.
 *
 * @param refusals problems that keep it from starting
 * @param stops problems that each stop one table: one that only a pattern names, or one that ran
 *     under the same rules before
 * @param proposals the plans of the other tables
 * @param notes what the views need
 */
public record Inspection(
    List<Problem> refusals, List<Problem> stops, List<Proposal> proposals, List<String> notes) {
  /** Plans only some of the pipeline's entries. */
  public static Inspection of(Pipeline pipeline, Predicate<TableEntry> wanted, Servers servers) {
    List<Problem> refusals = new ArrayList<>(ServerChecks.run(pipeline, servers));
    List<Problem> stops = new ArrayList<>();
    List<Proposal> proposals = new ArrayList<>();
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    Ownership ownership = new Ownership(pipeline.name(), servers.store());
    SinkChecks sinks = new SinkChecks(servers.store());
    pipeline.written().stream()
        .filter(TableEntry::isPattern)
        .forEach(
            pattern ->
                refusals.addAll(
                    new PatternChecks(pattern, pipeline, planner, servers.source()).run()));
    Set<Integer> refusedLines = refusals.stream().map(Problem::line).collect(toSet());
    for (TableEntry entry : pipeline.tables().stream().filter(wanted).toList()) {
      Consumer<Problem> trouble =
          problem -> {
            if (isListed(entry)
                && planner.previous(entry).filter(plan -> isOf(plan, entry)).isEmpty()) {
              refusals.add(problem);
            } else if (!refusedLines.contains(problem.line())) {
              stops.add(problem);
            }
          };
      Plan proposed = null;
      try {
        Proposal proposal = planner.propose(entry);
        proposed = proposal.plan();
        rehearse(entry, proposal, servers.store().session())
            .ifPresentOrElse(trouble, () -> proposals.add(proposal));
      } catch (Refusal e) {
        e.problems().forEach(trouble);
      }
      ownership.check(entry).ifPresent((isListed(entry) ? refusals : stops)::add);
      refusals.addAll(sinks.check(entry, proposed));
    }

    ViewChecks views = new ViewChecks(pipeline, planner, proposals, servers.store());
    refusals.addAll(views.refusals());
    stops.addAll(views.stops());
    // Shards have the same problems with their rules and their target.
    return new Inspection(
        refusals.stream().distinct().toList(),
        stops.stream().distinct().toList(),
        proposals,
        views.notes());
  }

  /** Asks the target whether it can hold a new table. */
  private static Optional<Problem> rehearse(TableEntry entry, Proposal proposal, Session target) {
    Ddl ddl = target.dialect().ddl(target);
    return proposal.statements().stream()
        .flatMap(statement -> ddl.rehearse(entry.to(), statement).stream())
        .findFirst()
        .map(
            cause ->
                entry.problem(
                    "to",
                    "The target cannot create " + entry.to() + ": " + cause + ".",
                    "Omit some columns, narrow them with LEFT or CAST under set, or create the table yourself with TEXT columns."));
  }

  /** Whether the file has an entry for the table itself. No other table can refuse a start. */
  public static boolean isListed(TableEntry entry) {
    return entry.descent().own() != null;
  }

  /** Whether a plan was made for the entry as it is written now, or for another of its shards. */
  private static boolean isOf(Plan plan, TableEntry entry) {
    RuleSet own = entry.descent().binding();
    RuleSet planned = plan.rules();
    return (entry.origin() instanceof Origin.Shards || plan.source().name().equals(entry.from()))
        && entry.rules().withExpressions(planned.keep(), planned.set()).equals(planned)
        && planned.keep().containsAll(own.keep())
        && own.set().stream()
            .allMatch(rule -> planned.set().contains(rule) || planned.omits(rule.name()))
        && Objects.equals(plan.sink(), entry.sink());
  }
}
