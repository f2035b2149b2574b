package dev.sluice.binlog.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableLayoutTest {
  private static final byte INT = 3;
  private static final byte BIGINT = 8;

  /** Alibaba RDS logs it. No server here does, so the table map is written by hand. */
  @Test
  void aTableWithoutAPrimaryKeyMayEndInAHiddenBigint() {
    TableLayout withRowId = new TableLayout(new byte[] {2, INT, BIGINT, 0});
    Index key = new Index("PRIMARY", true, true, List.of(new Index.Part("n", 0)));

    assertThat(withRowId.fit(table())).isPresent();
    assertThat(withRowId.fit(table(key))).isEmpty();
    assertThat(new TableLayout(new byte[] {2, INT, INT, 0}).fit(table())).isEmpty();
  }

  private static TableSchema table(Index... indexes) {
    return new TableSchema(
        new TableName("raw", "t"),
        List.of(new Column("n", ColumnType.of(SqlType.INT), false)),
        List.of(indexes),
        0,
        false,
        true,
        "");
  }
}
