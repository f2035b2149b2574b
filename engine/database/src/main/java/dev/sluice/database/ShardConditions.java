package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Tells a shard's rows from the others in the target that they share. */
public final class ShardConditions {
  private ShardConditions() {}

  /** Nothing, or the condition for a plan's part of its target and an AND. */
  public static String within(Plan plan) {
    return plan.shard() == null ? "" : of(plan, plan.shard()) + " AND ";
  }

  /** The parts of a plan's target that are none of these shards', which all have its columns. */
  public static List<Shard> others(Session session, Plan plan, List<Shard> shards) {
    Shard any = shards.get(0);
    List<String> columns = List.copyOf(any.marks().keySet());
    return session.list(
        Sql.of(
            "SELECT * FROM (SELECT DISTINCT %s FROM %s) marks WHERE (%s) IS NOT TRUE"
                .formatted(
                    columns.stream().map(mark -> column(plan, mark)).collect(joining(", ")),
                    session.name(plan.target().name()),
                    shards.stream().map(shard -> of(plan, shard)).collect(joining(" OR ")))),
        row -> {
          Map<String, String> marks = new TreeMap<>();
          for (int i = 0; i < columns.size(); i++) {
            marks.put(columns.get(i), Objects.requireNonNullElse(row.getString(i + 1), ""));
          }
          return new Shard(marks, any.inKey());
        });
  }

  private static String of(Plan plan, Shard shard) {
    return shard.marks().entrySet().stream()
        .map(
            mark ->
                column(plan, mark.getKey())
                    + (mark.getValue().isEmpty() && !shard.inKey()
                        ? " IS NULL"
                        : " = " + Dialect.of(plan).literal(mark.getValue())))
        .collect(joining(" AND ", "(", ")"));
  }

  /** The target may spell it in another letter case than the rules do. */
  private static String column(Plan plan, String mark) {
    return Dialect.of(plan).quote(plan.output(mark).map(Output::name).orElse(mark));
  }
}
