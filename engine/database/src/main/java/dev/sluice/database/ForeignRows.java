package dev.sluice.database;

import dev.sluice.core.lane.Lookup;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a table's rows by a foreign key, through that key's index. */
public interface ForeignRows {
  /**
   * The keys of the rows that a lookup finds for these values, unless there are more than a limit.
   */
  Optional<List<Key>> keys(Lookup lookup, List<Key> values, int limit);

  /**
   * Takes the next distinct values that the target has in a foreign key's columns.
   *
   * @return those that the parent no longer has, and where to go on
   */
  Orphans orphans(
      List<Column> columns,
      TableName parent,
      List<Column> referenced,
      @Nullable Key after,
      int limit);

  /**
   * The result of one step through a foreign key's values.
   *
   * @param read how many values were looked up in the source
   */
  record Orphans(List<Key> values, int read, @Nullable Key continueAfter) {}
}
