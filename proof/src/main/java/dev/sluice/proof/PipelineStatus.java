package dev.sluice.proof;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's state, from the sluice database alone, so that it can be read from any machine.
 *
 * @param pipeline its name
 * @param running whether a bridge holds it
 * @param healthy whether it is running, with no trouble and no stopped table
 * @param trouble what keeps changes from flowing, or nothing
 * @param lastError the latest fault, mended or not, or nothing
 * @param lagSeconds the age of the oldest source change that is not in the target
 * @param recordsBehind how many lane records wait for the topology
 * @param tables one for each entry of the file
 */
public record PipelineStatus(
    String pipeline,
    boolean running,
    boolean healthy,
    String trouble,
    String lastError,
    long lagSeconds,
    long recordsBehind,
    List<Table> tables) {
  private static final BridgeReport NEVER_RAN = new BridgeReport("", "", 0, 0, List.of());

  /**
   * One table. The counts are of changes, so a row that is updated counts again.
   *
   * @param target its name
   * @param state what it is doing
   * @param detail why it is stopped, or how far it is
   * @param kept changes that were written
   * @param dropped changes that each rule dropped
   * @param deleted rows that left the source
   * @param rejects rows that are refused at present
   * @param provable false for a topic or a table without a key, which cannot be compared
   * @param provedAt when it was last proved right
   * @param auditRepairs how many rows the audit has had to mend
   */
  public record Table(
      String target,
      String state,
      String detail,
      long kept,
      Map<String, Long> dropped,
      long deleted,
      long rejects,
      boolean provable,
      @Nullable String provedAt,
      long auditRepairs) {

    /** A table that was paused is as someone wants it, and needs none. */
    public boolean needsAttention() {
      return state.equals("stopped") || state.equals("not running");
    }
  }

  /** The status of a pipeline whose target cannot be read. */
  public static PipelineStatus unknown(Pipeline pipeline, String why) {
    return new PipelineStatus(pipeline.name(), false, false, why, "", 0, 0, List.of());
  }

  public static PipelineStatus read(Pipeline pipeline, Store store) {
    if (!store.hasSchema()) {
      return unknown(pipeline, "");
    }
    boolean running = store.bridges().running(pipeline.name());
    BridgeReport report = store.bridges().report(pipeline.name()).orElse(NEVER_RAN);
    List<Targets.Row> owned = store.targets().all();
    List<Counts.Row> counts = store.counts().all();
    List<Table> tables = new ArrayList<>();
    for (TableEntry entry : pipeline.tables()) {
      Optional<Targets.Row> row =
          owned.stream().filter(target -> target.target().equals(entry.name())).findFirst();
      tables.add(
          table(
              entry,
              running
                  ? report.table(entry.name()).map(table -> withDelivery(table, entry, store))
                  : Optional.empty(),
              row,
              counts,
              store));
    }
    boolean healthy =
        running && report.trouble().isEmpty() && tables.stream().noneMatch(Table::needsAttention);
    return new PipelineStatus(
        pipeline.name(),
        running,
        healthy,
        running ? report.trouble() : "",
        report.lastError(),
        report.lagSeconds(),
        report.recordsBehind(),
        tables);
  }

  /** The bridge knows only of a sink's mirror. */
  private static TableReport withDelivery(TableReport table, TableEntry entry, Store store) {
    Outbox.Trouble trouble =
        entry.sink() == null ? null : store.outbox().trouble(entry.to().table());
    return trouble == null
        ? table
        : new TableReport(
            table.target(),
            table.source(),
            TableReport.State.STOPPED,
            String.format(
                Locale.ROOT,
                "%s takes no changes (%s). %,d wait, and follow once it is mended.",
                entry.sink(),
                trouble.error(),
                trouble.waiting()),
            table.passes());
  }

  private static boolean isProvable(TableEntry entry, Store store) {
    boolean keyless = entry.sink() != null && store.targets().isKeyless(entry.name());
    return !keyless && !(entry.origin() instanceof Origin.Topic);
  }

  private static Table table(
      TableEntry entry,
      Optional<TableReport> report,
      Optional<Targets.Row> row,
      List<Counts.Row> allCounts,
      Store store) {
    String target = entry.name();
    Map<String, Long> counts = new HashMap<>();
    Map<String, Long> dropped = new TreeMap<>();
    for (Counts.Row count : allCounts) {
      if (count.target().equals(target) && count.counter().startsWith(Counts.DROPPED_BY)) {
        dropped.put(count.counter().substring(Counts.DROPPED_BY.length()), count.total());
      } else if (count.target().equals(target)) {
        counts.put(count.counter(), count.total());
      }
    }
    return new Table(
        target,
        report.map(table -> table.state().name().toLowerCase(Locale.ROOT)).orElse("not running"),
        report.map(TableReport::detail).orElse(""),
        counts.getOrDefault(Counts.KEPT, 0L),
        dropped,
        counts.getOrDefault(Counts.DELETED, 0L),
        store.rejects().count(target),
        isProvable(entry, store),
        row.map(Targets.Row::provedAt).orElse(null),
        row.map(Targets.Row::auditRepairs).orElse(0L));
  }
}
