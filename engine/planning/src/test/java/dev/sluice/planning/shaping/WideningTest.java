package dev.sluice.planning.shaping;

import static dev.sluice.core.schema.ColumnType.decimal;
import static dev.sluice.core.schema.ColumnType.temporal;
import static dev.sluice.core.schema.ColumnType.text;
import static dev.sluice.core.schema.ColumnType.unsigned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import org.junit.jupiter.api.Test;

class WideningTest {
  private static final String UTF8 = "utf8mb4_general_ci";

  @Test
  void aWiderTypeIsTakenAndANarrowerOneIsNot() {
    assertThat(Widening.join(ColumnType.of(SqlType.INT), ColumnType.of(SqlType.BIGINT)))
        .contains(ColumnType.of(SqlType.BIGINT));
    assertThat(Widening.join(ColumnType.of(SqlType.INT), ColumnType.of(SqlType.TINYINT)))
        .contains(ColumnType.of(SqlType.INT));
    assertThat(Widening.join(text(10, UTF8), text(5_000, UTF8))).contains(text(5_000, UTF8));
    assertThat(Widening.join(ColumnType.of(SqlType.DATE), temporal(SqlType.DATETIME, 3)))
        .contains(temporal(SqlType.DATETIME, 3));
  }

  @Test
  void typesThatOverlapMeetInOneThatHoldsBoth() {
    assertThat(Widening.join(ColumnType.of(SqlType.INT), unsigned(SqlType.INT)))
        .contains(ColumnType.of(SqlType.BIGINT));
    assertThat(Widening.join(ColumnType.of(SqlType.BIGINT), unsigned(SqlType.BIGINT)))
        .contains(decimal(20, 0));
    assertThat(Widening.join(decimal(10, 2), decimal(6, 4))).contains(decimal(12, 4));
    assertThat(Widening.join(text(10, "latin1_bin"), text(5, UTF8))).contains(text(10, UTF8));
    assertThat(Widening.join(ColumnType.of(SqlType.INT), text(4, UTF8))).contains(text(11, UTF8));
  }

  @Test
  void typesOfAnotherMeaningDoNotMeet() {
    assertThat(Widening.join(ColumnType.of(SqlType.INT), ColumnType.of(SqlType.DATE))).isEmpty();
    assertThat(Widening.join(ColumnType.bytes(4), text(4, UTF8))).isEmpty();
  }
}
