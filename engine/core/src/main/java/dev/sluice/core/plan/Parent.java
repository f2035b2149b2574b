package dev.sluice.core.plan;

import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose changes can cascade into a source table, which leaves no event in the binlog.
 *
 * @param table its name
 * @param onDelete whether a delete cascades
 * @param onUpdateOf the columns whose update cascades
 * @param schema absent when the table has been dropped
 * @param keys the foreign keys that refer to it, from the source table and its other parents;
 *     absent in format 1
 */
public record Parent(
    TableName table,
    boolean onDelete,
    List<String> onUpdateOf,
    @Nullable TableSchema schema,
    @Nullable List<ForeignKey> keys) {
  public Parent withSchema(TableSchema other) {
    return new Parent(table, onDelete, onUpdateOf, other, keys);
  }
}
