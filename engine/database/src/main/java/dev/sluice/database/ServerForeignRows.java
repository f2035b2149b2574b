package dev.sluice.database;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks up one plan's rows on its two servers. */
public record ServerForeignRows(Plan plan, Session source, Session target) implements ForeignRows {
  @Override
  public Optional<List<Key>> keys(Lookup lookup, List<Key> values, int limit) {
    boolean inTarget = lookup.side() == Lookup.Side.TARGET;
    ColumnReader key =
        inTarget
            ? target.dialect().reader(plan.storedKey(), plan.facts())
            : ColumnReader.of(plan.keyColumns());
    String select =
        "SELECT "
            + key.selectList()
            + " FROM "
            + (inTarget ? targetWhere() : plan.source().name().sql() + " WHERE ");
    List<Column> columns = inTarget ? inTarget(lookup.columns()) : lookup.columns();
    Session server = inTarget ? target : source;
    KeyConditions conditions =
        inTarget ? KeyConditions.inTarget(target, plan, columns) : new MySqlKeys(columns);
    List<Sql> queries = new ArrayList<>();
    List<Key> whole = new ArrayList<>();
    for (Key value : values) {
      int firstNull = Arrays.asList(value.values()).indexOf(null);
      if (firstNull < 0) {
        whole.add(value);
      } else {
        queries.add(
            Sql.of(select + server.dialect().quote(columns.get(firstNull).name()) + " IS NULL"));
      }
    }
    conditions
        .statements(whole)
        .forEach(some -> queries.add(conditions.among(Sql.of(select), some)));
    List<Key> keys = new ArrayList<>();
    for (Sql query : queries) {
      keys.addAll(
          server.list(
              query.add(" LIMIT " + (limit + 1 - keys.size())), row -> new Key(key.read(row))));
      if (keys.size() > limit) {
        return Optional.empty();
      }
    }
    return Optional.of(keys);
  }

  @Override
  public Orphans orphans(
      List<Column> sourceColumns,
      TableName parent,
      List<Column> referenced,
      @Nullable Key after,
      int limit) {
    List<Column> columns = inTarget(sourceColumns);
    List<String> names = Column.names(columns).stream().map(target.dialect()::quote).toList();
    Sql distinct =
        Sql.of(
            "SELECT "
                + String.join(", ", names)
                + " FROM "
                + targetWhere()
                + String.join(" IS NOT NULL AND ", names)
                + " IS NOT NULL");
    if (after != null) {
      KeyConditions.inTarget(target, plan, columns).after(distinct.add(" AND "), after);
    }
    String listed = String.join(", ", names);
    ColumnReader own = target.dialect().reader(columns, plan.facts());
    List<Key> values =
        target.list(
            Sql.of(
                "SELECT %1$s FROM (%2$s GROUP BY %3$s ORDER BY %3$s LIMIT %4$d) sluice_values ORDER BY %3$s"
                    .formatted(own.selectList(), distinct.text(), listed, limit)),
            row -> new Key(own.read(row)));
    Set<Key> orphans = new LinkedHashSet<>(values);
    ColumnReader theirs = ColumnReader.of(referenced);
    KeyConditions conditions = new MySqlKeys(referenced);
    for (List<Key> some : conditions.statements(values)) {
      source
          .list(
              conditions.among(
                  Sql.of("SELECT " + theirs.selectList() + " FROM " + parent.sql() + " WHERE "),
                  some),
              row -> new Key(theirs.read(row)))
          .forEach(orphans::remove);
    }
    return new Orphans(
        List.copyOf(orphans),
        values.size(),
        values.size() < limit ? null : Iterables.getLast(values));
  }

  private String targetWhere() {
    return target.name(plan.target().name())
        + " WHERE "
        + ShardConditions.within(plan)
        + (plan.marksDeletes() ? OwnColumns.DELETED_AT.name() + " IS NULL AND " : "");
  }

  private List<Column> inTarget(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                new Column(
                    plan.outputOf(column.name()).orElseThrow().name(),
                    column.type(),
                    column.nullable()))
        .toList();
  }
}
