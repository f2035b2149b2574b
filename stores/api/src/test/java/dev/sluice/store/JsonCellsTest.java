package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonCellsTest {
  @Test
  void eachTypeHasItsPlainForm() {
    assertThat(spelt(new BigInteger("18446744073709551615"), ColumnType.unsigned(SqlType.BIGINT)))
        .isEqualTo("18446744073709551615");
    assertThat(spelt(new BigDecimal("0E-10"), ColumnType.decimal(20, 10)))
        .isEqualTo("0.0000000000");
    assertThat(spelt((double) 0.1f, ColumnType.of(SqlType.FLOAT))).isEqualTo("0.1");
    assertThat(spelt("2026-01-31 12:00:00.50", ColumnType.temporal(SqlType.TIMESTAMP, 2)))
        .isEqualTo("\"2026-01-31T12:00:00.50Z\"");
    assertThat(spelt("0000-00-00", ColumnType.of(SqlType.DATE))).isEqualTo("\"0000-00-00\"");
    assertThat(spelt(new byte[] {-1, 0}, ColumnType.bytes(2))).isEqualTo("\"/wA=\"");
    assertThat(spelt(new byte[] {(byte) 0x80, (byte) 0x81}, ColumnType.text(2, "latin1_bin")))
        .isEqualTo("\"€\u0081\"");
    assertThat(spelt("{\"a\": 1}\n", ColumnType.text(9, "utf8mb4_bin")))
        .isEqualTo("\"{\\\"a\\\": 1}\\n\"");
    assertThat(spelt(null, ColumnType.of(SqlType.INT))).isEqualTo("null");
  }

  @Test
  void aJsonColumnIsNestedOnOneLineAndKeepsItsDigitsAndItsNames() {
    ColumnType json = ColumnType.of(SqlType.JSON);

    assertThat(
            spelt(
                "{\n\"a\": [null, 0.12345678901234567890123, 123456789012345678901234567890],\n\"b\": null}",
                json))
        .isEqualTo(
            "{\"a\":[null,0.12345678901234567890123,123456789012345678901234567890],\"b\":null}");
    for (String plain :
        List.of(
            "{\"x\":{\"$ref\":\"$\"}}",
            "{\"@type\":\"java.util.Date\",\"val\":1}",
            "[[],{},[],{}]",
            "{}",
            "true",
            "\"text\"")) {
      assertThat(spelt(plain, json)).isEqualTo(plain);
    }
    assertThat(spelt("{\"cut", json)).isEqualTo("\"{\\\"cut\"");
  }

  @Test
  void everyNumberKeepsItsValue() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double real =
          i % 2 == 0
              ? Double.longBitsToDouble(random.nextLong())
              : random.nextInt(1_000) * Math.pow(10, random.nextInt(90) - 45);
      if (Double.isFinite(real)) {
        assertThat(Double.parseDouble(spelt(real, ColumnType.of(SqlType.DOUBLE)))).isEqualTo(real);
        assertThat(
                new BigDecimal(
                    spelt("[" + real + "]", ColumnType.of(SqlType.JSON))
                        .replaceAll("[\\[\\]]", "")))
            .isEqualByComparingTo(Double.toString(real));
      }
      BigDecimal decimal =
          new BigDecimal(
              new BigInteger(random.nextInt(215), random).multiply(BigInteger.valueOf(i % 3 - 1)),
              random.nextInt(39));
      assertThat(spelt(decimal, ColumnType.decimal(65, decimal.scale())))
          .isEqualTo(decimal.toPlainString());
    }
  }

  @Test
  void textThatUnicodeWouldNotHoldWholeIsRejected() {
    ColumnType japanese = ColumnType.text(9, "cp932_bin");
    byte[] secondCodeOfOneCharacter = {(byte) 0x87, (byte) 0x90};

    assertThat(
            Texts.check(layout(japanese, List.of())).apply(new Object[] {secondCodeOfOneCharacter}))
        .isEmpty();
    assertThat(
            Texts.check(layout(japanese, List.of("v")))
                .apply(new Object[] {secondCodeOfOneCharacter}))
        .isPresent();
    assertThat(
            Texts.check(layout(japanese, List.of()))
                .apply(new Object[] {new byte[] {(byte) 0x85, 0x40}})
                .map(Rejection::column))
        .hasValue("v");
  }

  /** Also requires that verify would find no difference. */
  private static String spelt(Object value, ColumnType type) {
    Cells cells = new JsonCells(layout(type, List.of())).cells(new Object[] {value});
    String document = new String(JsonCells.document(cells), UTF_8);
    assertThat(JsonCells.cellsOf(JsonCells.parse(document)).differences(cells))
        .as(document)
        .isEmpty();
    return document.substring("{\"v\":".length(), document.length() - 1);
  }

  private static Layout layout(ColumnType type, List<String> key) {
    return new Layout(
        new Sink("any", ""),
        new TableName("raw", "t"),
        List.of(new Column("v", type, true)),
        key,
        List.of(),
        type.sql() == SqlType.JSON ? List.of("v") : null);
  }
}
