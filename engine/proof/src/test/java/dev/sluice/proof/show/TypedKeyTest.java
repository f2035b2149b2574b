package dev.sluice.proof.show;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TypedKeyTest {
  private static final Column ID = new Column("id", ColumnType.of(SqlType.INT), false);
  private static final Column REGION =
      new Column("region", ColumnType.text(9, "utf8mb4_bin"), false);

  @Test
  void aBareValueNamesTheShardOnlyInFront() {
    assertThat(TypedKey.inShard(List.of("1,3"), shard("1"))).hasValue(List.of("3"));
    assertThat(TypedKey.inShard(List.of("1,3"), shard("3"))).isEmpty();
    assertThat(TypedKey.inShard(List.of("id=1", "shard=3"), shard("3"))).hasValue(List.of("id=1"));
    assertThat(TypedKey.inShard(List.of("1"), shard("3"))).hasValue(List.of("1"));
  }

  @Test
  void eachColumnIsGivenOnce() {
    List<Column> key = List.of(ID, REGION);

    assertThat(TypedKey.parse(List.of("region=eu", "id=7"), key).values())
        .containsExactly(7L, "eu");
    assertThatThrownBy(() -> TypedKey.parse(List.of("region=eu", "7"), key))
        .hasMessageContaining("region is given twice");
  }

  private static Plan shard(String number) {
    List<Column> columns = List.of(ID);
    TableSchema table =
        new TableSchema(new TableName("d", "t"), columns, List.of(), 0, false, true, "");
    RuleSet none = new RuleSet(List.of(), List.of(), List.of());
    Shard shard = new Shard(Map.of("shard", number), true);
    List<Output> outputs = List.of(new Output(Output.Origin.COPIED, ID.type(), ID));
    return new Plan("t", table, table, null, none, 1, columns, outputs, shard, List.of(), Map.of());
  }
}
