package dev.sluice.log;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Values;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import dev.sluice.store.SinkWriter;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints each change on standard output. */
public final class LogSink implements SinkWriter {
  @Override
  public void deliver(List<Parcel> parcels) {
    for (Parcel parcel : parcels) {
      System.out.print(
          parcel.deltas().stream().map(delta -> line(parcel.layout(), delta)).collect(joining()));
    }
    System.out.flush();
  }

  @Override
  public void close() {}

  private static String line(Layout layout, Delta delta) {
    @Nullable Object[] row = delta.row();
    StringJoiner line =
        new StringJoiner(
            ", ", layout.source() + " " + delta.kind() + (row.length == 0 ? "" : " "), "\n");
    for (int i = 0; i < row.length; i++) {
      Column column = layout.columns().get(i);
      line.add(column.name() + "=" + Values.show(row[i], column.type()));
    }
    return line.toString();
  }
}
