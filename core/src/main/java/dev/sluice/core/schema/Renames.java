package dev.sluice.core.schema;

import java.util.List;
import java.util.Map;

/**
 * What one statement did to a table's names, which no later look at the schema shows.
 *
 * @param columns new names by old names; they may be those of a copy that is yet to replace the
 *     table
 * @param dropped the columns that it dropped
 * @param traded the followed tables that took the table's name, or whose name it took
 */
public record Renames(Map<String, String> columns, List<String> dropped, List<TableName> traded) {
  public static final Renames NONE = new Renames(Map.of(), List.of(), List.of());
}
