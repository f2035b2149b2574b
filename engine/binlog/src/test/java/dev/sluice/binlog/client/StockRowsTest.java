package dev.sluice.binlog.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.otter.canal.protocol.CanalEntry;
import dev.sluice.binlog.RowImages;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StockRowsTest {
  private static CanalEntry.Column key(String value) {
    return CanalEntry.Column.newBuilder()
        .setIndex(0)
        .setName("k")
        .setSqlType(Types.VARCHAR)
        .setValue(value)
        .build();
  }

  @Test
  void aKeyThatChangedToOneThatCanalMangledIsNotTakenForUnchanged() {
    TableSchema table =
        new TableSchema(
            new TableName("raw", "t"),
            List.of(new Column("k", ColumnType.text(9, "gbk_bin"), false)),
            List.of(),
            0,
            false,
            true,
            "");
    CanalEntry.RowChange update =
        CanalEntry.RowChange.newBuilder()
            .setEventType(CanalEntry.EventType.UPDATE)
            .addRowDatas(
                CanalEntry.RowData.newBuilder()
                    .addBeforeColumns(key("plain"))
                    .addAfterColumns(key("\uFFFD")))
            .build();
    List<Object> keys = new ArrayList<>();

    new StockRows(update)
        .read(table, new int[] {0}, (before, after) -> keys.addAll(List.of(before[0], after[0])));

    assertThat(keys).containsExactly(RowImages.UNKNOWN, RowImages.UNKNOWN);
  }
}
