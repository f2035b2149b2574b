package dev.sluice.core.plan;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans that copy every column. */
public final class TestPlans {
  private TestPlans() {}

  /** The first column is the primary key. */
  public static Plan of(List<Column> columns, Index... moreTargetIndexes) {
    Index primary =
        new Index("PRIMARY", true, true, List.of(new Index.Part(columns.get(0).name(), 0)));
    List<Index> indexes = Stream.concat(Stream.of(primary), Stream.of(moreTargetIndexes)).toList();
    return new Plan(
        "clean.t",
        new TableSchema(
            new TableName("raw", "t"),
            columns,
            List.of(primary),
            0,
            false,
            true,
            "2026-01-01 00:00:00"),
        new TableSchema(
            new TableName("clean", "t"), columns, indexes, 0, false, true, "2026-01-02 00:00:00"),
        null,
        new RuleSet(List.of(new RuleSet.Rule("all", "TRUE")), List.of(), List.of("secret")),
        1,
        columns,
        columns.stream()
            .map(column -> new Output(Output.Origin.COPIED, column.type(), column))
            .toList(),
        null,
        List.of(new Parent(new TableName("raw", "p"), true, List.of("id"), null, null)),
        Map.of("b", "2", "$ref", "$", "a", "1"));
  }
}
