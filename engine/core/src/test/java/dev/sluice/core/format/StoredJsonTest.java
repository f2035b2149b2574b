package dev.sluice.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.TestPlans;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredJsonTest {
  private static final Plan PLAN =
      TestPlans.of(
          List.of(
              new Column("id", ColumnType.unsigned(SqlType.INT), false),
              new Column("名", ColumnType.text(5, "utf8mb4_bin"), true, Column.Fill.DEFAULT)));

  @Test
  void aPlanComesBackEqualAndKeepsItsId() {
    Plan read = StoredJson.read(StoredJson.write(PLAN), Plan.class);

    assertThat(read).isEqualTo(PLAN);
    assertThat(read.id()).isEqualTo(PLAN.id());
  }

  @Test
  void aPlanInFormatOneOpensWhole() throws IOException {
    String stored =
        com.google.common.io.Resources.toString(getClass().getResource("plan-format-1.json"), UTF_8)
            .strip();

    assertThat(StoredJson.read(stored, Plan.class)).isEqualTo(PLAN);
    assertThat(StoredJson.write(PLAN)).isEqualTo(stored);
  }

  @Test
  void aNewerFormatIsRefused() {
    assertThatThrownBy(() -> StoredJson.read("{\"format\":2,\"value\":[]}", Plan.class))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Upgrade");
  }
}
