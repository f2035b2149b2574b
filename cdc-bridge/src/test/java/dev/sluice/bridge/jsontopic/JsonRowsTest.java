package dev.sluice.bridge.jsontopic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRowsTest {
  private static final TableSchema SCHEMA =
      new Origin.Topic(
              "t",
              List.of(
                  new Column("name", ColumnType.text(2, "utf8mb4_bin"), true),
                  new Column("age", ColumnType.of(SqlType.TINYINT), true),
                  new Column("price", ColumnType.decimal(4, 2), true),
                  new Column("speed", ColumnType.of(SqlType.DOUBLE), true),
                  new Column("at", ColumnType.temporal(SqlType.DATETIME, 1), true),
                  new Column("note", ColumnType.text(40, "utf8mb4_bin"), true)),
              false)
          .schema(new TableName("kafka", "t"), List.of("name"));
  private static final JsonRows ROWS =
      new JsonRows(
          new Plan(
              "t",
              SCHEMA,
              SCHEMA,
              null,
              new RuleSet(List.of(), List.of(), List.of()),
              1,
              SCHEMA.columns(),
              List.of(),
              null,
              List.of(),
              Map.of()));

  private static Object[] read(String message) {
    return ROWS.read(message.getBytes(UTF_8), 0, 0);
  }

  @Test
  void fieldsTakeTheFormsOfTheirColumns() {
    assertThat(
            read(
                "\uFEFF{\"Name\":\"😀三\",\"age\":\"7\",\"price\":1.5,\"speed\":1e-3,\"at\":\"2026-01-31T12:00:00\",\"$ref\":\"$\"}\r\n"))
        .containsExactly("😀三", 7L, new BigDecimal("1.50"), 0.001, "2026-01-31 12:00:00.0", null);
    assertThat(read("{\"name\":12,\"age\":true,\"price\":null}"))
        .containsExactly("12", 1L, null, null, null, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"b\":null,\"a\":1.50}", "[null,{\"a\":null}]"})
  void aNestedValueBecomesTextWithAllItsMembers(String nested) {
    assertThat(read("{\"name\":\"a\",\"note\":" + nested + "}")).endsWith(nested);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[{\"name\":\"a\"}]",
        "{\"name\":\"a\"",
        "{\"name\":\"a\"} x",
        "{1:2}",
        "{}",
        "{\"name\":\"abc\"}",
        "{\"name\":\"\\ud83d\"}",
        "{\"name\":\"a\",\"age\":128}",
        "{\"name\":\"a\",\"age\":1.5}",
        "{\"name\":\"a\",\"age\":[1]}",
        "{\"name\":\"a\",\"age\":1e999999999}",
        "{\"name\":\"a\",\"price\":100}",
        "{\"name\":\"a\",\"price\":0.001}",
        "{\"name\":\"a\",\"speed\":1e999}",
        "{\"name\":\"a\",\"at\":\"2026-02-30 00:00:00\"}"
      })
  void whatNoColumnCouldHoldIsUnreadable(String message) {
    assertThatThrownBy(() -> read(message)).isInstanceOf(JsonRows.Unreadable.class);
  }
}
