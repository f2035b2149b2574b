package dev.sluice.core.lane;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.TestPlans;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RouterTest {
  private static final Column ID = new Column("id", ColumnType.of(SqlType.INT), false);
  private static final Column EMAIL =
      new Column("email", ColumnType.text(20, "utf8mb4_general_ci"), false);

  @Test
  void numericKeysUseEveryLane() {
    assertThat(lanes(TestPlans.of(List.of(ID, EMAIL)), id -> id))
        .containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void keysThatOnlyTheDatabaseCanCompareShareALane() {
    assertThat(lanes(TestPlans.of(List.of(EMAIL, ID)), id -> "k" + id)).hasSize(1);
  }

  @Test
  void rowsThatCanClashOnASecondUniqueKeyShareALane() {
    Index unique = new Index("email", true, true, List.of(new Index.Part("email", 0)));

    assertThat(lanes(TestPlans.of(List.of(ID, EMAIL), unique), id -> id)).hasSize(1);
  }

  private static Set<Integer> lanes(Plan plan, Function<Long, Object> key) {
    Router router = new Router(plan, 3);
    return LongStream.range(0, 1_000)
        .mapToObj(i -> router.lane(new Object[] {key.apply(i * 1_000)}))
        .collect(toSet());
  }
}
