package dev.sluice.core.schema;

import java.util.List;
import java.util.Optional;

/**
 * A column of a table.
 *
 * @param name as the server spells it; column names are case-blind
 * @param type its type
 * @param nullable whether it takes NULL
 * @param fill where its value comes from when an INSERT leaves it out
 */
public record Column(String name, ColumnType type, boolean nullable, Fill fill) {
  /** Where a column's value comes from when an INSERT leaves it out. */
  public enum Fill {
    NONE,
    DEFAULT,
    STORED,
    VIRTUAL,
    /** Virtual, and computed in the time zone of whichever session reads or writes the row. */
    ZONED
  }

  public Column(String name, ColumnType type, boolean nullable) {
    this(name, type, nullable, Fill.NONE);
  }

  /** The position of the named column, or -1. */
  public static int indexOf(List<Column> columns, String name) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name.equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  public static Optional<Column> find(List<Column> columns, String name) {
    int index = indexOf(columns, name);
    return index < 0 ? Optional.empty() : Optional.of(columns.get(index));
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public boolean generated() {
    return fill == Fill.STORED || fill == Fill.VIRTUAL || fill == Fill.ZONED;
  }
}
