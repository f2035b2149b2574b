package dev.sluice.binlog.client;

import com.alibaba.otter.canal.protocol.CanalEntry;
import dev.sluice.binlog.RowImages;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as a stock Canal gives them: strings, with column names from Canal's own table schema. */
final class StockRows implements RowImages {
  private final CanalEntry.RowChange change;

  StockRows(CanalEntry.RowChange change) {
    this.change = change;
  }

  @Override
  public Kind kind() {
    return switch (change.getEventType()) {
      case INSERT -> Kind.INSERT;
      case DELETE -> Kind.DELETE;
      default -> Kind.UPDATE;
    };
  }

  @Override
  public boolean read(TableSchema schema, int[] wanted, Receiver receiver) {
    List<Column> columns = schema.columns();
    for (CanalEntry.RowData row : change.getRowDatasList()) {
      if (!fits(row.getBeforeColumnsList(), columns) || !fits(row.getAfterColumnsList(), columns)) {
        return false;
      }
      @Nullable Object @Nullable [] before =
          kind() == Kind.INSERT ? null : image(row.getBeforeColumnsList(), columns, wanted);
      @Nullable Object @Nullable [] after =
          kind() == Kind.DELETE ? null : image(row.getAfterColumnsList(), columns, wanted);
      for (int i = 0; before != null && after != null && i < wanted.length; i++) {
        // An unreadable new key must not look like an unchanged one that a minimal row image omits.
        int position = wanted[i];
        if (after[i] == UNKNOWN
            && row.getAfterColumnsList().stream().anyMatch(cell -> cell.getIndex() == position)) {
          before[i] = UNKNOWN;
        }
      }
      receiver.row(before, after);
    }
    return !change.getRowDatasList().isEmpty();
  }

  /** Whether Canal's columns have the same names and positions as the schema's. */
  private static boolean fits(List<CanalEntry.Column> cells, List<Column> columns) {
    return cells.stream()
        .allMatch(
            cell ->
                cell.getIndex() < columns.size()
                    && columns.get(cell.getIndex()).name().equalsIgnoreCase(cell.getName()));
  }

  private static @Nullable Object[] image(
      List<CanalEntry.Column> cells, List<Column> columns, int[] wanted) {
    CanalEntry.@Nullable Column[] byPosition = new CanalEntry.Column[columns.size()];
    cells.forEach(cell -> byPosition[cell.getIndex()] = cell);
    @Nullable Object[] image = new Object[wanted.length];
    Arrays.fill(image, UNKNOWN);
    for (int i = 0; i < wanted.length; i++) {
      CanalEntry.Column cell = byPosition[wanted[i]];
      if (cell != null) {
        image[i] = cell.getIsNull() ? null : StockValues.of(cell, columns.get(wanted[i]).type());
      }
    }
    return image;
  }
}
