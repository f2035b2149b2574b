package dev.sluice.planning.view;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;

/** Plans an entry from a view to a sink, as one whose source table is on the target server. */
public record Relays(Pipeline pipeline, Store store) {
  /** The two servers, as such an entry has them. They are the caller's to close. */
  public Servers servers() {
    return new Servers(store.session(), store);
  }

  /** Writes nothing. */
  public Proposal propose(TableEntry relay) {

    if (new Catalog(store.session()).table(relay.from()).isEmpty()) {
      throw new ViewPlanner.Unready(relay.from());
    }
    Proposal proposal = planner().propose(asTable(relay));
    if (proposal.plan().facts().containsKey(Plan.TODAY) || proposal.plan().marksDeletes()) {
      throw new Refusal(
          relay.problem(
              "from",
              "An entry that reads a view can have neither CURDATE() nor deletes: mark.",
              "Give that to the entry of a table that the view reads."));
    }
    return proposal;
  }

  /** Shapes the sink's mirror, and stores the plan. */
  public Plan prepare(TableEntry relay) {
    return planner().prepare(asTable(relay));
  }

  private Planner planner() {
    return new Planner(pipeline.readingTarget(), store.session(), store);
  }

  private static TableEntry asTable(TableEntry relay) {
    return relay.withTables(relay.from(), new Origin.Table(), relay.to());
  }
}
