package dev.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlatMessagesTest {
  private static final ColumnType SIZE =
      new ColumnType(SqlType.ENUM, "enum('s','m')", 0, 0, false, "utf8mb4_bin", List.of("s", "m"));
  private static final FlatMessages MESSAGES =
      new FlatMessages(
          new Layout(
              new Sink("kafka", "t"),
              new TableName("raw", "t"),
              List.of(
                  new Column("id", ColumnType.of(SqlType.INT), false),
                  new Column("size", SIZE, true),
                  new Column("price", ColumnType.decimal(5, 2), true),
                  new Column("photo", ColumnType.bytes(9), true)),
              List.of("id"),
              List.of(),
              null),
          7);

  @Test
  void anUpdateHasTheRowAndTheOldValuesOfWhatChanged() {
    Object[] before = {1L, "s", null, new byte[] {(byte) 0xE9}};
    Object[] after = {1L, "m", new BigDecimal("1.50"), new byte[] {(byte) 0xE9}};

    assertThat(new String(MESSAGES.of(new Delta(before, after)).orElseThrow(), UTF_8))
        .isEqualTo(
            """
            {"data":[{"id":"1","size":"2","price":"1.50","photo":"é"}],"database":"raw","es":7,"id":7,"isDdl":false,\
            "mysqlType":{"id":"int","size":"enum('s','m')","price":"decimal(5,2)","photo":"varbinary(9)"},\
            "old":[{"size":"1","price":null}],"pkNames":["id"],"sql":"","sqlType":{"id":4,"size":4,"price":3,"photo":2004},\
            "table":"t","ts":7,"type":"UPDATE"}""");
    assertThat(MESSAGES.of(new Delta(after, after))).isEmpty();
  }
}
