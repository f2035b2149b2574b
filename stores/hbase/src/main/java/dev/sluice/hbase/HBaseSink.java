package dev.sluice.hbase;

import com.google.common.collect.Iterables;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import dev.sluice.store.Cells;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import dev.sluice.store.SinkWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes each changed row whole, and recounts each value that changed. A parcel's id is the HBase
 * timestamp of its writes, so a parcel that is repeated or late changes nothing.
 */
public final class HBaseSink implements SinkWriter {
  private final Session session;
  private final TableName mirror;
  private final RowStore hbase;

  public HBaseSink(Session session, TableName mirror, RowStore hbase) {
    this.session = session;
    this.mirror = mirror;
    this.hbase = hbase;
  }

  @Override
  public void deliver(List<Parcel> parcels) {
    Map<RowKey, RowStore.Write> rows = new HashMap<>();
    Set<RowKey> values = new HashSet<>();
    for (Parcel parcel : parcels) {
      RowFormat format = new RowFormat(parcel.layout());
      for (Delta delta : parcel.deltas()) {
        RowKey key = format.rowKey(delta.row());
        Cells cells = delta.after() == null ? Cells.NONE : format.cells(delta.row());
        rows.put(key, new RowStore.Write(key, cells, parcel.id()));
        addChangedValues(delta, parcel.layout(), values);
      }
    }
    Parcel last = Iterables.getLast(parcels);
    hbase.write(last.layout().sink().name(), rows.values());
    if (!values.isEmpty()) {
      CountView counts = new CountView(session, mirror, last.layout());
      hbase.write(counts.table(), counts.writes(values, last.id()));
    }
  }

  @Override
  public void close() {
    try (session) {
      hbase.close();
    }
  }

  private static void addChangedValues(Delta delta, Layout layout, Set<RowKey> values) {
    for (int i = 0; i < layout.columns().size(); i++) {
      Column column = layout.columns().get(i);
      if (Counters.isCounter(column.name())
          && (delta.kind() != Delta.Kind.UPDATE || delta.changed(i))) {
        Stream.of(
                delta.before() == null ? null : delta.before()[i],
                delta.after() == null ? null : delta.after()[i])
            .filter(Objects::nonNull)
            .map(value -> RowKey.joining(List.of(RowFormat.spell(value, column.type()))))
            .forEach(values::add);
      }
    }
  }
}
