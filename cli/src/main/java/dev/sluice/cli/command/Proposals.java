package dev.sluice.cli.command;

import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.check.Inspection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Plans for the commands that read a source's rows. */
final class Proposals {
  private Proposals() {}

  /**
   * Plans the entries whose rows can be compared, and says why the others are left out.
   *
   * @throws Refusal with the problems of the file's own entries. A pattern's table is only left
   *     out.
   */
  static List<Proposal> ofComparable(List<TableEntry> entries, Pipeline pipeline, Servers servers) {
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    List<Proposal> proposals = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (TableEntry entry : Iterables.filter(entries, entry -> !entry.isView())) {
      Consumer<String> leaveOut = why -> System.err.println(entry.name() + " is left out. " + why);
      try {
        planner
            .whyIncomparable(entry)
            .ifPresentOrElse(leaveOut, () -> proposals.add(planner.propose(entry)));
      } catch (Refusal e) {
        if (Inspection.isListed(entry) || entries.size() == 1) {
          problems.addAll(e.problems());
        } else {
          leaveOut.accept(String.valueOf(e.getMessage()));
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return proposals;
  }
}
