package dev.sluice.core.plan;

import dev.sluice.core.schema.TableName;
import java.util.List;

/**
 * A foreign key that changes its table's rows when the parent changes.
 *
 * @param child the table that has it
 * @param columns that table's columns
 * @param referenced the parent's columns
 */
public record ForeignKey(
    TableName child,
    List<String> columns,
    List<String> referenced,
    Action onDelete,
    Action onUpdate) {
  /** What happens to the child's rows. */
  public enum Action {
    NONE,
    CASCADE,
    SET_NULL
  }
}
