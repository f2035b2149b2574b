package dev.sluice.cli.command;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import java.util.ArrayList;
import java.util.List;

/** Plans for the commands that read a source by key. */
final class Proposals {
  private Proposals() {}

  /** Plans the entries whose rows can be compared, and says why the others are left out. */
  static List<Proposal> ofComparable(List<TableEntry> entries, Pipeline pipeline, Servers servers) {
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    List<TableEntry> comparable = new ArrayList<>();
    for (TableEntry entry : entries) {
      planner
          .whyIncomparable(entry)
          .ifPresentOrElse(
              why -> System.err.println(entry.name() + " is left out. " + why),
              () -> comparable.add(entry));
    }
    return planner.proposeAll(comparable);
  }
}
