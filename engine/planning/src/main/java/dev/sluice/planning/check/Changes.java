package dev.sluice.planning.check;

import static java.util.stream.Collectors.toCollection;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Transition;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Proposal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What would become of a running pipeline's tables under a file.
 *
 * @param changed the plans that are new, or under which some row or column would differ
 * @param views those that are new, or have another SELECT
 * @param removed the tables that would no longer be followed
 */
public record Changes(List<Proposal> changed, List<TableEntry> views, List<String> removed) {
  /** Takes the file's resolved pipeline, and an inspection of all its entries. */
  public static Changes of(Pipeline file, Inspection inspection, Store store) {
    Set<String> running =
        store.bridges().report(file.name()).map(BridgeReport::tables).orElse(List.of()).stream()
            .map(TableReport::target)
            .collect(toCollection(LinkedHashSet::new));
    List<Proposal> changed =
        inspection.proposals().stream()
            .filter(proposal -> !running.contains(proposal.plan().name()) || !keepsRows(proposal))
            .toList();
    file.running().forEach(entry -> running.remove(entry.name()));
    List<TableEntry> views =
        file.views().stream().filter(view -> !ViewChecks.hasRun(view, store)).toList();
    return new Changes(changed, views, List.copyOf(running));
  }

  private static boolean keepsRows(Proposal proposal) {
    Plan previous = proposal.previous();
    return previous != null
        && proposal.statements().isEmpty()
        && new Transition(previous, proposal.plan(), Drift.NONE).keepsRows();
  }
}
