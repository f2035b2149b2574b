package dev.sluice.bridge.sequence;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes each binlog event to the tables that it concerns: its own, and those it cascades into. */
final class EventRouter {
  private final SourceView view;
  private final Journal journal;
  private final StatementWrites writes;

  /**
   * Renames that wait for their statement's end. Saved earlier, they would be taken twice after a
   * crash.
   */
  private final List<Runnable> unendedRenames = new ArrayList<>();

  /** The tables without a key that the unfinished transaction has changed. */
  private final Set<TableTrack> midway = new HashSet<>();

  private final Map<TableName, Set<TableTrack>> watchers = new HashMap<>();

  EventRouter(SourceView view, Journal journal, StatementWrites writes) {
    this.writes = writes;
    this.view = view;
    this.journal = journal;
  }

  /**
   * Routes events to these tables from now on, and returns the names of those whose events they
   * need.
   */
  Set<TableName> watch(List<TableTrack> tables) {
    watchers.clear();
    for (TableTrack table : tables) {
      watch(table.entry().from(), table);
      table.parents().forEach(parent -> watch(parent, table));
    }
    return Set.copyOf(watchers.keySet());
  }

  boolean missesParentOf(TableTrack table) {
    return table.parents().stream().anyMatch(parent -> !watchersOf(parent).contains(table));
  }

  /** Runs under the sequencer's lock. */
  void route(List<BinlogEvent> events) {
    if (events.isEmpty()) {
      // A stock Canal may not mark the end of a statement.
      takeRenames();
    }
    events.forEach(this::route);
  }

  private void takeRenames() {
    unendedRenames.forEach(Runnable::run);
    unendedRenames.clear();
  }

  private void route(BinlogEvent event) {
    if (event instanceof BinlogEvent.Boundary boundary) {
      takeRenames();
      midway.forEach(table -> table.setMidway(false));
      midway.clear();
      journal.reached(boundary.point());
      view.reached(boundary.point());
    } else if (event instanceof BinlogEvent.Rows rows) {
      shown(rows.at(), rows.gtids());
      watchersOf(rows.table()).forEach(table -> publish(table, rows));
    } else if (event instanceof BinlogEvent.ColumnsInDoubt doubt) {
      shown(doubt.at(), null);
      for (TableTrack table : watchersOf(doubt.table())) {
        Alteration harmless = doubt.harmless();
        if (harmless == null) {
          table.loseFooting("DDL on " + doubt.table() + " may have changed values");
        } else {
          table.altered(new Drift.Logged(doubt.table(), doubt.at(), harmless));
        }
        if (doubt.table().equals(table.entry().from())
            && !doubt.renames().equals(Renames.NONE)
            && !table.history().isBeforeFirstPlan(doubt.at())) {
          unendedRenames.add(() -> rename(table, doubt.renames()));
        }
      }
    } else if (event instanceof BinlogEvent.RowsInDoubt doubt) {
      shown(doubt.at(), null);
      watchersOf(doubt.table())
          .forEach(table -> table.doubtRows("the binlog has a change without its rows"));
    } else if (event instanceof BinlogEvent.Written written) {
      if (writes.raisesDoubt(written.table())) {
        shown(written.at(), null);
        watchers.values().stream()
            .flatMap(Set::stream)
            .distinct()
            .forEach(
                table ->
                    table.doubtRows(
                        "a write to " + written.table() + " was logged as a statement"));
      }
    } else if (event instanceof BinlogEvent.XaCommitted xa) {
      shown(xa.at(), null);
      view.xaCommitted(xa.xid());
    }
  }

  private void shown(BinlogPosition at, @Nullable String gtids) {
    view.shown(at, gtids);
    journal.used(gtids);
  }

  private void rename(TableTrack table, Renames renames) {
    table.note(ddl -> ddl.after(renames));
    for (TableName other : renames.traded()) {
      watchersOf(other).stream()
          .filter(theirs -> theirs.entry().from().equals(other))
          .flatMap(theirs -> theirs.history().harmlessColumns().stream())
          .forEach(harmless -> table.note(ddl -> ddl.afterTrade(harmless)));
    }
  }

  private void watch(TableName name, TableTrack table) {
    watchers.computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(table);
  }

  private Set<TableTrack> watchersOf(TableName name) {
    return watchers.getOrDefault(name, Set.of());
  }

  private void publish(TableTrack table, BinlogEvent.Rows rows) {
    Footing footing = table.footing();
    if (footing == null) {
      table.doubts().fallBehind();
      return;
    }
    Publication publication = table.publication();
    if (footing.plan().keyless() && midway.add(table)) {
      table.setMidway(true);
    }
    if (rows.table().equals(table.entry().from())
        && !(publication == null
            ? footing.deferKeys(rows.table(), rows.images())
            : publication.publish(rows.images(), rows.at()))) {
      table.loseFooting("its row events did not fit its columns");
      return;
    }
    for (Parent parent : footing.plan().parents()) {
      if (parent.table().equals(rows.table())) {
        new Cascades(table, footing, parent, columns -> isShown(parent.table(), columns))
            .follow(rows.images());
      }
    }
  }

  /** Whether every entry that reads a table copies these columns of it. */
  private boolean isShown(TableName source, List<String> columns) {
    return watchersOf(source).stream()
        .filter(table -> table.entry().from().equals(source))
        .allMatch(table -> table.history().copies(columns));
  }
}
