package dev.sluice.core.schema;

import java.util.List;
import java.util.Map;

/**
 * What one statement did to a table's names, which no later look at the schema shows.
 *
 * @param columns new names by old names; they may be those of a copy that is yet to replace the
 *     table
 * @param dropped the names that lost their columns, by a drop or a rename; none for a copy
 * @param traded the followed tables that took the table's name, or whose name it took
 * @param unseen whether a table whose DDL is not followed took its name
 */
public record Renames(
    Map<String, String> columns, List<String> dropped, List<TableName> traded, boolean unseen) {
  public static final Renames NONE = new Renames(Map.of(), List.of(), List.of(), false);
}
