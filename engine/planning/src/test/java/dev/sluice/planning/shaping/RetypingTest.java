package dev.sluice.planning.shaping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import org.junit.jupiter.api.Test;

class RetypingTest {
  private static final ColumnType SMALLINT = ColumnType.of(SqlType.SMALLINT);
  private static final ColumnType INT = ColumnType.of(SqlType.INT);
  private static final ColumnType BIGINT = ColumnType.of(SqlType.BIGINT);

  @Test
  void aColumnThatTheUserMadeNarrowStaysSoUntilItsSourceWidens() {
    assertThat(Retyping.follow(SMALLINT, INT, INT, false, true)).isEqualTo(SMALLINT);
    assertThat(Retyping.follow(SMALLINT, BIGINT, INT, false, true)).isEqualTo(SMALLINT);
    assertThat(Retyping.follow(SMALLINT, INT, BIGINT, false, true)).isEqualTo(BIGINT);
  }

  @Test
  void onlyAColumnThatWasWrittenIsConvertedToAnotherKind() {
    ColumnType bytes = ColumnType.bytes(9);
    assertThat(Retyping.follow(INT, INT, bytes, false, true)).isEqualTo(bytes);
    assertThat(Retyping.follow(INT, null, bytes, false, true)).isEqualTo(INT);
  }

  @Test
  void aNewCollationIsTakenOverWithoutNarrowing() {
    ColumnType wide = ColumnType.text(20, "utf8mb4_general_ci");
    assertThat(Retyping.follow(wide, wide, ColumnType.text(9, "utf8mb4_bin"), false, true))
        .isEqualTo(ColumnType.text(20, "utf8mb4_bin"));
  }
}
