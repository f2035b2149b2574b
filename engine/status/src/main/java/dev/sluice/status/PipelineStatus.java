package dev.sluice.status;

import static java.util.stream.Collectors.toMap;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.database.store.Verdicts;
import dev.sluice.planning.admission.Notices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's state, from the sluice database alone, so that it can be read from any machine.
 *
 * @param pipeline its name
 * @param running whether a bridge holds it
 * @param healthy whether it is running, with no trouble and no table stopped or wrong
 * @param trouble what keeps changes from flowing, or nothing
 * @param lastError the latest fault, unless it is over and another stands; or nothing
 * @param lagSeconds the age of the oldest source change that is not in the target
 * @param recordsBehind how many lane records wait for the topology
 * @param tables one for each entry of the file
 * @param notes what the user should know of the source, though changes flow
 */
public record PipelineStatus(
    String pipeline,
    boolean running,
    boolean healthy,
    String trouble,
    String lastError,
    long lagSeconds,
    long recordsBehind,
    List<Table> tables,
    List<String> notes) {
  private static final int HUNG_SECONDS = 5;
  private static final BridgeReport NEVER_RAN = BridgeReport.of("");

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
   * @param wrongRows how many rows verify has found wrong, until the table is mended
   * @param heldBack the source's columns that wait to be admitted
   * @param notices what to do about those, and about columns that an earlier release left behind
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
      long auditRepairs,
      long wrongRows,
      List<String> heldBack,
      List<String> notices) {

    /** A table that was paused is as someone wants it, and needs none. */
    public boolean needsAttention() {
      return isDown() || wrongRows > 0;
    }

    public boolean isDown() {
      return state.equals("stopped") || state.equals("not running");
    }
  }

  /** The status of a pipeline whose target cannot be read. */
  public static PipelineStatus unknown(Pipeline pipeline, String why) {
    return new PipelineStatus(pipeline.name(), false, false, why, "", 0, 0, List.of(), List.of());
  }

  public PipelineStatus withTrouble(String cause) {
    return new PipelineStatus(
        pipeline, running, false, cause, "", lagSeconds, recordsBehind, tables, notes);
  }

  public static PipelineStatus read(Pipeline pipeline, Store store) {
    if (!store.hasSchema()) {
      return unknown(pipeline, "");
    }
    boolean running = store.bridges().running(pipeline.name());
    BridgeReport report = store.bridges().report(pipeline.name()).orElse(NEVER_RAN);
    List<TargetStates.Row> owned = store.targetStates().all();
    List<Counts.Row> counts = store.counts().all();
    Map<String, Long> wrong =
        store.verdicts().stream()
            .flatMap(verdicts -> verdicts.all().stream())
            .collect(toMap(Verdicts.Row::target, Verdicts.Row::wrongRows));
    List<Table> tables = new ArrayList<>();
    for (TableEntry entry : pipeline.tables()) {
      Optional<TargetStates.Row> row =
          owned.stream().filter(target -> target.target().equals(entry.name())).findFirst();
      tables.add(
          table(
              entry,
              running
                  ? report.table(entry.name()).map(table -> withDelivery(table, entry, store))
                  : Optional.empty(),
              row,
              counts,
              wrong.getOrDefault(entry.name(), 0L),
              store));
    }
    String trouble = running ? trouble(pipeline, report, store) : "";
    boolean healthy =
        running && trouble.isEmpty() && tables.stream().noneMatch(Table::needsAttention);
    boolean stands =
        Stream.concat(Stream.of(trouble), tables.stream().filter(Table::isDown).map(Table::detail))
            .anyMatch(cause -> !cause.isEmpty() && report.lastError().endsWith(cause));
    return new PipelineStatus(
        pipeline.name(),
        running,
        healthy,
        trouble,
        healthy || stands || !running ? report.lastError() : "",
        report.lagSeconds(),
        report.recordsBehind(),
        tables,
        running ? report.notes() : List.of());
  }

  /** A process that hangs keeps its lock for a while, and its last report with it. */
  private static String trouble(Pipeline pipeline, BridgeReport report, Store store) {
    return store.bridges().silentSeconds(pipeline.name()) > HUNG_SECONDS
        ? "The bridge has stopped reporting. Check that its process is not suspended or out of memory."
        : report.trouble();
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
    boolean keyless = entry.sink() != null && store.targetStates().isKeyless(entry.name());
    return !keyless && !entry.readsTopic();
  }

  private static Table table(
      TableEntry entry,
      Optional<TableReport> report,
      Optional<TargetStates.Row> row,
      List<Counts.Row> allCounts,
      long wrongRows,
      Store store) {
    String target = entry.name();
    Optional<Admission> admission = store.admissions().flatMap(all -> all.of(target));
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
        row.map(TargetStates.Row::provedAt).orElse(null),
        row.map(TargetStates.Row::auditRepairs).orElse(0L),
        wrongRows,
        admission.map(Admission::heldBack).orElse(List.of()),
        admission.map(last -> Notices.of(entry, last)).orElse(List.of()));
  }
}
