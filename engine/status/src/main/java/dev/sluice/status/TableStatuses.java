package dev.sluice.status;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Admissions;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.database.store.Verdicts;
import dev.sluice.planning.admission.Notices;
import dev.sluice.store.Stores;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Gathers each table's status, with a few queries however many tables there are. */
final class TableStatuses {
  private final Store store;
  private final long sharedLagSeconds;
  private final Map<String, TableReport> reports;
  private final Map<String, TargetStates.Row> owned;
  private final ListMultimap<String, Counts.Row> counts;
  private final Map<String, Long> wrong;
  private final Map<String, Long> rejects;
  private final Map<String, Admissions.Row> admissions;

  TableStatuses(Store store, BridgeReport report) {
    this.store = store;
    this.sharedLagSeconds = report.sharedLagSeconds();
    this.reports = Maps.uniqueIndex(report.tables(), TableReport::target);
    this.owned = Maps.uniqueIndex(store.targetStates().all(), TargetStates.Row::target);
    this.counts = Multimaps.index(store.counts().all(), Counts.Row::target);
    this.wrong =
        store.verdicts().map(Verdicts::all).orElse(List.of()).stream()
            .collect(toMap(Verdicts.Row::target, Verdicts.Row::wrongRows));
    this.rejects =
        store.rejects().totals().stream()
            .collect(toMap(Rejects.Total::target, Rejects.Total::rows));
    this.admissions =
        Maps.uniqueIndex(
            store.admissions().map(Admissions::all).orElse(List.of()), Admissions.Row::target);
  }

  List<PipelineStatus.Table> of(List<TableEntry> entries) {
    return entries.stream().map(this::of).toList();
  }

  private PipelineStatus.Table of(TableEntry entry) {
    String target = entry.name();
    Optional<TableReport> report =
        Optional.ofNullable(reports.get(target)).map(table -> withDelivery(table, entry));
    Optional<TargetStates.Row> row = Optional.ofNullable(owned.get(target));
    Optional<Admission> admission =
        Optional.ofNullable(admissions.get(target)).map(Admissions.Row::admission);
    Map<String, Long> totals = new HashMap<>();
    Map<String, Long> dropped = new TreeMap<>();
    for (Counts.Row count : counts.get(target)) {
      if (count.counter().startsWith(Counts.DROPPED_BY)) {
        dropped.put(count.counter().substring(Counts.DROPPED_BY.length()), count.total());
      } else {
        totals.put(count.counter(), count.total());
      }
    }
    return new PipelineStatus.Table(
        target,
        report.map(table -> table.state().name().toLowerCase(Locale.ROOT)).orElse("not running"),
        report.map(TableReport::detail).orElse(""),
        report.map(table -> Math.max(table.lagSeconds(), sharedLagSeconds)).orElse(0L),
        totals.getOrDefault(Counts.KEPT, 0L),
        dropped,
        totals.getOrDefault(Counts.DELETED, 0L),
        rejects.getOrDefault(target, 0L),
        !entry.readsTopic() && (entry.sink() == null || !store.targetStates().isKeyless(target)),
        row.map(TargetStates.Row::provedAt).orElse(null),
        row.map(TargetStates.Row::auditRepairs).orElse(0L),
        wrong.getOrDefault(target, 0L),
        report.map(TableReport::unapplied).orElse(List.of()),
        admission.map(Admission::heldBack).orElse(List.of()),
        admission
            .map(last -> Notices.of(entry, last, store.session().dialect()))
            .orElse(List.of()));
  }

  /** The bridge knows only of a sink's mirror. */
  private TableReport withDelivery(TableReport table, TableEntry entry) {
    Outbox.Trouble trouble =
        entry.sink() == null ? null : store.outbox().trouble(entry.to().table());
    if (trouble == null
        && table.state() == TableReport.State.LIVE
        && Stores.holdsRows(entry.sink())
        && store
            .deliveries()
            .map(all -> all.of(entry.to().table()))
            .filter(row -> row.layout().isEmpty())
            .isPresent()) {
      return table.reconciling("its store is being filled again from the mirror");
    }
    return trouble == null
        ? table
        : table.stopped(
            String.format(
                Locale.ROOT,
                "%s takes no changes (%s). %,d wait, and follow once it is mended.",
                entry.sink(),
                trouble.error(),
                trouble.waiting()));
  }
}
