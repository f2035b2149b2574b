package dev.sluice.binlog.rows;

import static dev.sluice.binlog.RowImages.UNKNOWN;

import dev.sluice.core.schema.ColumnType;
import java.util.StringJoiner;

/**
 * The text of ENUM and SET values. An index past the schema's labels throws an out-of-bounds
 * exception.
 */
public final class Labels {
  private Labels() {}

  /** Index 0 is the empty string that a lax SQL mode stores in place of a wrong label. */
  public static Object ofEnum(long index, ColumnType type) {
    String label = index == 0 ? "" : type.labels().get((int) index - 1);
    return type.garbles(label) ? UNKNOWN : label;
  }

  /** Servers differ on whether an empty label is followed by a comma. */
  public static Object ofSet(long members, ColumnType type) {
    StringJoiner text = new StringJoiner(",");
    for (long rest = members; rest != 0; rest &= rest - 1) {
      String label = type.labels().get(Long.numberOfTrailingZeros(rest));
      if (label.isEmpty() || type.garbles(label)) {
        return UNKNOWN;
      }
      text.add(label);
    }
    return text.toString();
  }
}
