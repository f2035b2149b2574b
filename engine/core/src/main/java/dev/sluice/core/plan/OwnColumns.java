package dev.sluice.core.plan;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.util.List;

/** The columns that Sluice itself adds to some targets. */
public final class OwnColumns {
  /** When the row's deletion reached the target; NULL while the source has the row. */
  public static final Column DELETED_AT =
      new Column("_deleted_at", ColumnType.temporal(SqlType.TIMESTAMP, 0), true);

  /** The name of the first keep rule that drops the row. */
  public static final Column DROPPED_BY =
      new Column("_dropped_by", ColumnType.text(255, "utf8mb4_general_ci"), true);

  /** A {@link dev.sluice.core.value.RowDigest}, for a table without a key. */
  public static final Column ROW = new Column("_row", ColumnType.bytes(16), false);

  /** Numbers equal rows, from 1. With {@link #ROW} it is such a table's key in the target. */
  public static final Column COPY = new Column("_copy", ColumnType.of(SqlType.BIGINT), false);

  public static final List<Column> KEY = List.of(ROW, COPY);

  private OwnColumns() {}
}
