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
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RouterTest {
  private static final Column ID = new Column("id", ColumnType.of(SqlType.INT), false);
  private static final Column EMAIL =
      new Column("email", ColumnType.text(20, "utf8mb4_general_ci"), false);

  private static final TextHashes CASE_BLIND =
      (column, collation) ->
          collation.contains("czech")
              ? Optional.empty()
              : Optional.of(text -> text.toString().toLowerCase(Locale.ROOT).hashCode());

  @Test
  void numericKeysUseEveryLane() {
    assertThat(lanes(TestPlans.of(List.of(ID, EMAIL)), id -> id))
        .containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void textKeysUseEveryLaneAndEqualOnesTheSame() {
    Plan plan = TestPlans.of(List.of(EMAIL, ID));
    assertThat(lanes(plan, id -> "k" + id)).containsExactlyInAnyOrder(0, 1, 2);
    Router router = new Router(plan, 3, CASE_BLIND);
    for (int i = 0; i < 100; i++) {
      assertThat(router.lane(new Object[] {"K" + i}))
          .isEqualTo(router.lane(new Object[] {"k" + i}));
    }
  }

  @Test
  void keysThatOnlyTheDatabaseCanCompareShareALane() {
    Column czech = new Column("email", ColumnType.text(20, "utf8mb4_czech_ci"), false);
    assertThat(lanes(TestPlans.of(List.of(czech, ID)), id -> "k" + id)).hasSize(1);
    Column real = new Column("x", ColumnType.of(SqlType.DOUBLE), false);
    assertThat(lanes(TestPlans.of(List.of(real, ID)), id -> id / 7.0)).hasSize(1);
  }

  @Test
  void aTargetWithAnotherCollationThanTheSourcesSharesALane() {
    Plan plan =
        TestPlans.of(List.of(new Column("email", ColumnType.text(20, "utf8mb4_bin"), false), ID));
    Plan mixed =
        plan.withTables(plan.source(), TestPlans.of(List.of(EMAIL, ID)).target(), List.of());
    assertThat(lanes(mixed, id -> "k" + id)).hasSize(1);
  }

  @Test
  void rowsThatCanClashOnASecondUniqueKeyShareALane() {
    Index unique = new Index("email", true, true, List.of(new Index.Part("email", 0)));

    assertThat(lanes(TestPlans.of(List.of(ID, EMAIL), unique), id -> id)).hasSize(1);
  }

  private static Set<Integer> lanes(Plan plan, Function<Long, Object> key) {
    Router router = new Router(plan, 3, CASE_BLIND);
    return LongStream.range(0, 1_000)
        .mapToObj(i -> router.lane(new Object[] {key.apply(i * 1_000)}))
        .collect(toSet());
  }
}
