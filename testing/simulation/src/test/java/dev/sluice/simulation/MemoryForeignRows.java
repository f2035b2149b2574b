package dev.sluice.simulation;

import dev.sluice.core.lane.Lookup;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.database.ForeignRows;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds rows by their parent, while other things happen around each read. */
record MemoryForeignRows(World world) implements ForeignRows {
  private static final List<String> COLUMNS = List.of("id", "parent");

  @Override
  public Optional<List<Key>> keys(Lookup lookup, List<Key> values, int limit) {
    world.meanwhile();
    Collection<Object[]> rows =
        (lookup.side() == Lookup.Side.TARGET
                ? world.target.select(COLUMNS)
                : world.source.visible().select(COLUMNS))
            .values();
    world.meanwhile();
    return Optional.of(
        rows.stream()
            .filter(row -> values.contains(new Key(new Object[] {row[1]})))
            .map(row -> Key.of(row, 1))
            .toList());
  }

  @Override
  public Orphans orphans(
      List<Column> columns, TableName parent, List<Column> referenced, Key after, int limit) {
    List<Object> values =
        world.target.select(COLUMNS).values().stream()
            .map(row -> row[1])
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    world.meanwhile();
    Set<Long> parents = world.source.visible().parents().keySet();
    return new Orphans(
        values.stream()
            .filter(value -> !parents.contains((Long) value))
            .map(value -> new Key(new Object[] {value}))
            .toList(),
        values.size(),
        null);
  }
}
