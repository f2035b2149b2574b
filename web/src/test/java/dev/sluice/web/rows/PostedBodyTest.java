package dev.sluice.web.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.web.api.ApiError;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostedBodyTest {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", ColumnType.text(20, "utf8mb4_bin"), true),
          new Column("age", ColumnType.of(SqlType.INT), true),
          new Column("price", ColumnType.decimal(6, 2), true),
          new Column("photo", ColumnType.bytes(9), true),
          new Column("seen", ColumnType.temporal(SqlType.TIMESTAMP, 0), true),
          new Column("twice", ColumnType.of(SqlType.INT), true, Column.Fill.VIRTUAL));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{\"name\":\"张三\",\"age\":20},{\"age\":null}]",
        "{\"name\":\"张三\",\"age\":20}\n{\"age\":null}",
        "\uFEFF{\"Name\":\"张三\",\"AGE\":\"20\"}\r\n\r\n{\"age\":null}\r\n",
        "{\n  \"name\": \"\\u5f20三\",\n  \"age\": 2.0e1\n}\n{\n  \"age\": null\n}\n"
      })
  void readsEachShapeAlike(String body) {
    assertThat(read(body)).containsExactly(List.of("name=张三", "age=20"), List.of("age=null"));
  }

  @Test
  void givesATimestampInUtc() {
    assertThat(read("{\"seen\":\"2026-01-01T08:00:00+08:00\"} {\"seen\":\"2026-01-01\"}"))
        .containsOnly(List.of("seen=2026-01-01T00:00:00"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' '                          | The body is empty
          {"age":1                     | malformed JSON at line 1, column 9
          [{"age":1}                   | malformed JSON
          [{"age":1} {"age":2}]        | malformed JSON
          {"age":1,}                   | malformed JSON
          name=Ada                     | malformed JSON
          {"age":1,"age":2}            | Duplicate field 'age'
          {"age":1,"AGE":2}            | Row 1: age is given twice
          [{},7]                       | Row 2 is not a JSON object
          {} {"nmae":"Ada"}            | Row 2: the table has no column nmae
          {"age":"old"}                | age is int, and cannot hold this string
          {"age":1.5}                  | age is int
          {"age":true}                 | age is int
          {"age":1e999}                | age is int
          {"age":1e999999999}          | malformed JSON at line 1
          {"name":7}                   | name is varchar(20), and cannot hold this number
          {"name":{"a":1}}             | name is varchar(20)
          {"name":"\\ud800"}           | name is varchar(20)
          {"price":1.005}              | price is decimal(6,2)
          {"photo":"not base64"}       | photo is varbinary(9)
          {"seen":"2026-02-30 00:00"}  | seen is timestamp
          {"twice":2}                  | twice is generated
          """)
  void namesWhatIsWrong(String body, String error) {
    assertThatThrownBy(() -> read(body))
        .isInstanceOfSatisfying(
            ApiError.class, e -> assertThat(e.status().getCode()).isEqualTo(400))
        .hasMessageContaining(error);
  }

  @Test
  void refusesTooManyRowsAndTooDeepANesting() {
    assertThat(read("{}".repeat(10_000))).hasSize(10_000);
    assertThatThrownBy(() -> read("{}".repeat(10_001)))
        .isInstanceOfSatisfying(
            ApiError.class, e -> assertThat(e.status().getCode()).isEqualTo(413));
    assertThatThrownBy(() -> read("{\"name\":" + "[".repeat(100_000)))
        .hasMessageContaining("nesting");
  }

  private static List<List<String>> read(String body) {
    return PostedBody.rows(body.getBytes(UTF_8), COLUMNS).stream()
        .map(row -> row.stream().map(cell -> cell.column().name() + "=" + cell.value()).toList())
        .toList();
  }
}
