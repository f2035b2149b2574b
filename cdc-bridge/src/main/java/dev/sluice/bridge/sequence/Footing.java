package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.lanes.LanePublisher;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What lets the bridge follow a table without a scan: the plan that the target's rows are right by,
 * and the harmless statements since. With it the keys of row events can be read, also while the
 * table has no plan in force. The sequencer's lock guards it.
 */
final class Footing {
  private final Plan plan;
  private final Drift drift;
  private final Supplier<LanePublisher.Outlet> outlet;

  /** The binlog's layout of each table, unless the statements do not fit the plan. */
  private final Map<TableName, Optional<TableSchema>> layouts = new HashMap<>();

  Footing(Plan plan, Drift drift, Supplier<LanePublisher.Outlet> outlet) {
    this.plan = plan;
    this.drift = drift;
    this.outlet = outlet;
  }

  Plan plan() {
    return plan;
  }

  Drift drift() {
    return drift;
  }

  LanePublisher.Outlet outlet() {
    return outlet.get();
  }

  Footing after(Drift.Logged statement) {
    return new Footing(plan, drift.and(statement), outlet);
  }

  void defer(Lookup lookup, Key value) {
    outlet().defer(lookup, value);
  }

  /** Has the rows of an event read again later. Returns false if their keys cannot be told. */
  boolean deferKeys(TableName table, RowImages rows) {
    Lookup byKey = Lookup.byKey(plan);
    return !plan.keyless()
        && read(
            table,
            plan.source(),
            Column.names(plan.keyColumns()),
            rows,
            true,
            (before, after) ->
                Stream.of(before, after)
                    .filter(Objects::nonNull)
                    .forEach(key -> defer(byKey, key)));
  }

  /** Takes some columns of one row, before and after. */
  interface Values {
    void row(@Nullable Key before, @Nullable Key after);
  }

  /**
   * Reads some columns of each row of an event.
   *
   * @param isKey whether a value that an update leaves out is known to be unchanged
   * @return false if some value cannot be told
   */
  boolean read(
      TableName table,
      TableSchema planned,
      List<String> names,
      RowImages rows,
      boolean isKey,
      Values receiver) {
    TableSchema layout =
        layouts.computeIfAbsent(table, any -> drift.layout(table, planned)).orElse(null);
    if (layout == null) {
      return false;
    }
    int[] wanted =
        names.stream().mapToInt(name -> Column.indexOf(layout.columns(), name)).toArray();
    AtomicBoolean told = new AtomicBoolean(true);
    return Arrays.stream(wanted)
            .allMatch(i -> i >= 0 && !layout.columns().get(i).type().equals(ColumnType.UNKNOWN))
        && rows.read(
            layout,
            wanted,
            (before, after) -> {
              for (int i = 0; isKey && before != null && after != null && i < wanted.length; i++) {
                after[i] = after[i] == RowImages.UNKNOWN ? before[i] : after[i];
              }
              if (isUnknown(before) || isUnknown(after)) {
                told.set(false);
              } else {
                receiver.row(
                    before == null ? null : new Key(before), after == null ? null : new Key(after));
              }
            })
        && told.get();
  }

  private static boolean isUnknown(@Nullable Object @Nullable [] image) {
    return image != null && Arrays.asList(image).contains(RowImages.UNKNOWN);
  }
}
