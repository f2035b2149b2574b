package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Tells a shard's rows from the others in the target that they share. */
public final class ShardConditions {
  private ShardConditions() {}

  /** Nothing, or the condition for a plan's part of its target and an AND. */
  public static String within(Plan plan) {
    return plan.shard() == null ? "" : of(plan.shard()) + " AND ";
  }

  /** The parts of a target that are none of these shards', which all have the same columns. */
  public static List<Shard> others(Session session, TableName target, List<Shard> shards) {
    Shard any = shards.get(0);
    List<String> columns = List.copyOf(any.marks().keySet());
    return session.list(
        Sql.of(
            "SELECT * FROM (SELECT DISTINCT %s FROM %s) marks WHERE NOT (%s)"
                .formatted(
                    columns.stream().map(TableName::quote).collect(joining(", ")),
                    target.sql(),
                    shards.stream().map(ShardConditions::of).collect(joining(" OR ")))),
        row -> {
          Map<String, String> marks = new TreeMap<>();
          for (int i = 0; i < columns.size(); i++) {
            marks.put(columns.get(i), Objects.requireNonNullElse(row.getString(i + 1), ""));
          }
          return new Shard(marks, any.inKey());
        });
  }

  private static String of(Shard shard) {
    return shard.marks().entrySet().stream()
        .map(
            mark -> {
              Sql column = new Sql().name(mark.getKey());
              return mark.getValue().isEmpty() && !shard.inKey()
                  ? column.add(" IS NULL")
                  : column.add(" <=> ").string(mark.getValue());
            })
        .map(Sql::text)
        .collect(joining(" AND ", "(", ")"));
  }
}
