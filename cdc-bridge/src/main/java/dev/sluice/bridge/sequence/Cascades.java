package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells whether a parent table's rows may have changed a child's, which the binlog does not show.
 */
final class Cascades {
  private Cascades() {}

  static boolean mayFollow(Parent parent, RowImages rows) {
    return switch (rows.kind()) {
      case INSERT -> false;
      case DELETE -> parent.onDelete();
      // A system-versioned table logs a delete as an update.
      case UPDATE ->
          (parent.onDelete() && parent.schema() != null && parent.schema().versioned())
              || (!parent.onUpdateOf().isEmpty() && changesReferencedColumns(parent, rows));
    };
  }

  private static boolean changesReferencedColumns(Parent parent, RowImages rows) {
    TableSchema schema = parent.schema();
    if (schema == null) {
      return true;
    }
    int[] referenced =
        parent.onUpdateOf().stream()
            .mapToInt(name -> Column.indexOf(schema.columns(), name))
            .toArray();
    AtomicBoolean changed = new AtomicBoolean();
    return Arrays.stream(referenced).anyMatch(position -> position < 0)
        || !rows.read(
            schema,
            referenced,
            (before, after) -> {
              if (!Arrays.deepEquals(before, after)
                  || (after != null && Arrays.asList(after).contains(RowImages.UNKNOWN))) {
                changed.set(true);
              }
            })
        || changed.get();
  }
}
