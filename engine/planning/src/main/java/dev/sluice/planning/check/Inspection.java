package dev.sluice.planning.check;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.ownership.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Everything that the servers have against a pipeline. Making one writes nothing.
 *
 * @param refusals problems that keep it from starting
 * @param stops problems of tables that ran under the same rules before; each stops only its table
 * @param proposals the plans of the other tables
 */
public record Inspection(List<Problem> refusals, List<Problem> stops, List<Proposal> proposals) {
  public static Inspection of(Pipeline pipeline, Servers servers) {
    List<Problem> refusals = new ArrayList<>(ServerChecks.run(pipeline, servers));
    List<Problem> stops = new ArrayList<>();
    List<Proposal> proposals = new ArrayList<>();
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    Ownership ownership = new Ownership(pipeline.name(), servers.store());
    SinkChecks sinks = new SinkChecks(new Catalog(servers.store().session()));
    for (TableEntry entry : pipeline.tables()) {
      boolean ranBefore = planner.previous(entry).filter(plan -> isOf(plan, entry)).isPresent();
      try {
        Proposal proposal = planner.propose(entry);
        new Rehearsal(servers.store().session())
            .check(entry, proposal)
            .ifPresentOrElse((ranBefore ? stops : refusals)::add, () -> proposals.add(proposal));
      } catch (Refusal e) {
        (ranBefore ? stops : refusals).addAll(e.problems());
      }
      ownership.check(entry).ifPresent(refusals::add);
      refusals.addAll(sinks.check(entry));
    }
    // Shards have the same problems with their rules and their target.
    return new Inspection(refusals.stream().distinct().toList(), stops, proposals);
  }

  /** Whether a plan was made for the entry as it is written now, or for another of its shards. */
  private static boolean isOf(Plan plan, TableEntry entry) {
    return (entry.origin() instanceof Origin.Shards || plan.source().name().equals(entry.from()))
        && plan.rules().equals(entry.rules())
        && Objects.equals(plan.sink(), entry.sink());
  }
}
