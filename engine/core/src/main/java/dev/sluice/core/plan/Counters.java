package dev.sluice.core.plan;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import java.util.List;

/**
 * A counter is a set rule under a reserved name. The mirror keeps each row's value of it, so a
 * count is a query on the mirror, and no replay can skew it.
 */
public final class Counters {
  /** Starts the name of a counter's rule and column. */
  public static final String PREFIX = "_count:";

  /** The longest text that an index takes whole. */
  public static final ColumnType TYPE = ColumnType.text(768, "utf8mb4_bin");

  private Counters() {}

  public static boolean isCounter(String column) {
    return column.startsWith(PREFIX);
  }

  /** The names of the counters among these columns. */
  public static List<String> among(List<Column> columns) {
    return Column.names(columns).stream()
        .filter(Counters::isCounter)
        .map(column -> column.substring(PREFIX.length()))
        .toList();
  }
}
