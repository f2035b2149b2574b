package dev.sluice.planning.cleaning;

import static dev.sluice.core.schema.ColumnType.decimal;
import static dev.sluice.core.schema.ColumnType.temporal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.RuleFailure;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class FitTest {
  private static final ColumnType TEXT = ColumnType.text(30, "utf8mb4_bin");

  @Test
  void aValueThatMeansTheSameTakesTheTargetsForm() {
    assertThat(fit(new BigDecimal("2.00"), decimal(5, 2), ColumnType.of(SqlType.INT)))
        .isEqualTo(2L);
    assertThat(fit(2L, ColumnType.of(SqlType.INT), decimal(5, 2)))
        .isEqualTo(new BigDecimal("2.00"));
    assertThat(fit(1.1, ColumnType.of(SqlType.DOUBLE), ColumnType.of(SqlType.FLOAT)))
        .isEqualTo((double) 1.1f);
    assertThat(fit((double) 1.1f, ColumnType.of(SqlType.FLOAT), TEXT)).isEqualTo("1.1");
    assertThat(fit("2024-01-02", ColumnType.of(SqlType.DATE), temporal(SqlType.DATETIME, 2)))
        .isEqualTo("2024-01-02 00:00:00.00");
    assertThat(fit("-100:00:00.500", temporal(SqlType.TIME, 3), temporal(SqlType.TIME, 1)))
        .isEqualTo("-100:00:00.5");
  }

  @Test
  void aValueThatTheServerWouldChangeInSilenceFails() {
    assertThatThrownBy(() -> fit(new BigDecimal("2.50"), decimal(5, 2), ColumnType.of(SqlType.INT)))
        .isInstanceOf(RuleFailure.class);
    assertThatThrownBy(
            () -> fit(16_777_217L, ColumnType.of(SqlType.INT), ColumnType.of(SqlType.FLOAT)))
        .isInstanceOf(RuleFailure.class);
    assertThatThrownBy(() -> fit(70L, ColumnType.of(SqlType.INT), ColumnType.of(SqlType.YEAR)))
        .isInstanceOf(RuleFailure.class);
    assertThatThrownBy(
            () ->
                fit(
                    "2024-01-02 00:00:01",
                    ColumnType.of(SqlType.DATETIME),
                    ColumnType.of(SqlType.DATE)))
        .isInstanceOf(RuleFailure.class);
    assertThatThrownBy(() -> fit("12 apples", TEXT, ColumnType.of(SqlType.INT)))
        .isInstanceOf(RuleFailure.class);
  }

  @Test
  void anInstantIsNoClockReading() {
    assertThat(Fit.between(ColumnType.of(SqlType.TIMESTAMP), ColumnType.of(SqlType.DATETIME)))
        .isEmpty();
    assertThat(Fit.between(ColumnType.of(SqlType.DATETIME), ColumnType.of(SqlType.TIMESTAMP)))
        .isEmpty();
  }

  private static Object fit(Object value, ColumnType from, ColumnType to) {
    return Fit.between(from, to).orElseThrow().apply(value);
  }
}
