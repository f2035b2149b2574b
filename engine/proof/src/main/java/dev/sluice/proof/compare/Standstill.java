package dev.sluice.proof.compare;

import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Proposal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Why no bridge keeps a table equal to a proposal's rules, so that none can repair it either. */
public final class Standstill {
  private Standstill() {}

  /** By what the table's pipeline last reported. */
  public static Optional<String> read(Store store, Proposal proposal) {
    String name = proposal.plan().name();
    String pipeline = store.hasSchema() ? store.targetStates().owner(name) : null;
    return of(
        Optional.ofNullable(pipeline)
            .filter(store.bridges()::running)
            .flatMap(store.bridges()::report)
            .flatMap(report -> report.table(name)),
        proposal,
        store);
  }

  /**
   * The reason and its remedy, if there is one.
   *
   * @param table empty if no running bridge has the table
   */
  public static Optional<String> of(Optional<TableReport> table, Proposal proposal, Store store) {
    if (table.isEmpty()) {
      return Optional.of(
          "No bridge is running for this table, so changes made since it stopped count as differences.");
    }
    if (table.get().state() == TableReport.State.STOPPED) {
      return Optional.of("The table is stopped: " + table.get().detail());
    }
    if (table.get().state() == TableReport.State.PAUSED) {
      return Optional.of(
          "The table is paused, so changes made since then count as differences. Resume it.");
    }
    Plan running = proposal.previous();
    Optional<List<String>> admit =
        store.admissions().flatMap(all -> all.of(proposal.plan().name())).map(Admission::admit);
    return running != null
            && admit.map(proposal.admission().admit()::equals).orElse(true)
            && running.rules().equals(proposal.plan().rules())
            && (!running.facts().containsKey(Plan.MASK_KEY)
                || Objects.equals(
                    running.facts().get(Plan.MASK_KEY), proposal.plan().facts().get(Plan.MASK_KEY)))
            && Objects.equals(running.sink(), proposal.plan().sink())
        ? Optional.empty()
        : Optional.of(
            "The bridge runs other rules than this file's, or has another mask-key. sluice apply makes it follow the file.");
  }
}
