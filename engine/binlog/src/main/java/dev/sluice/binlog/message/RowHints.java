package dev.sluice.binlog.message;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A message's rows. Their values are found by name, since the table may have changed since. */
record RowHints(Kind kind, List<Row> rows) implements RowImages {
  /** Of two cells with one name, the later counts. */
  record Row(List<Cell> before, List<Cell> after) {}

  @Override
  public boolean hintsOnly() {
    return true;
  }

  @Override
  public boolean read(TableSchema schema, int[] wanted, Receiver receiver) {
    Layout layout = new Layout(schema.columns(), wanted);
    for (Row row : rows) {
      @Nullable Object[] unknown = new Object[wanted.length];
      Arrays.fill(unknown, UNKNOWN);
      switch (kind) {
        case INSERT -> receiver.row(null, layout.overlay(unknown, row.after));
        case DELETE -> receiver.row(layout.overlay(unknown, row.before), null);
        case UPDATE -> {
          @Nullable Object[] before = layout.overlay(unknown, row.before);
          update(before, layout.overlay(before, row.after), receiver);
        }
      }
    }
    return true;
  }

  /**
   * In an update, UNKNOWN means unchanged. So an update with an unreadable new value is passed on
   * as a delete and an insert.
   */
  private static void update(
      @Nullable Object[] before, @Nullable Object[] after, Receiver receiver) {
    if (IntStream.range(0, after.length)
        .anyMatch(i -> after[i] == UNKNOWN && before[i] != UNKNOWN)) {
      receiver.row(before, null);
      receiver.row(null, after);
    } else {
      receiver.row(before, after);
    }
  }

  private static final class Layout {
    private final List<Column> columns;
    private final int[] wanted;
    private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Layout(List<Column> columns, int[] wanted) {
      this.columns = columns;
      this.wanted = wanted;
      for (int i = 0; i < columns.size(); i++) {
        positions.put(columns.get(i).name(), i);
      }
    }

    /**
     * If a cell names a column that the table lacks, all values are UNKNOWN, since Canal may have
     * put them under the wrong names.
     */
    @Nullable Object[] overlay(@Nullable Object[] base, List<Cell> cells) {
      @Nullable Object[] image = base.clone();
      @Nullable Cell[] byPosition = new Cell[columns.size()];
      for (Cell cell : cells) {
        Integer position = positions.get(cell.name());
        if (position == null) {
          Arrays.fill(image, UNKNOWN);
          return image;
        }
        byPosition[position] = cell;
      }
      for (int i = 0; i < wanted.length; i++) {
        Cell cell = byPosition[wanted[i]];
        if (cell != null) {
          image[i] = cell.valueIn(columns.get(wanted[i]));
        }
      }
      return image;
    }
  }
}
