package dev.sluice.binlog;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** What a feed reports. Each {@code at} is the end of the binlog event that made it take effect. */
public sealed interface BinlogEvent {
  /** Everything up to here was reported. The time is the last event's, by the source's clock. */
  record Boundary(ResumePoint point, long epochMillis) implements BinlogEvent {}

  /**
   * Rows of a watched table were inserted, updated or deleted. The GTIDs, where they are known, are
   * those of their transaction and all before it.
   */
  record Rows(TableName table, RowImages images, BinlogPosition at, @Nullable String gtids)
      implements BinlogEvent {
    public Rows(TableName table, RowImages images, BinlogPosition at) {
      this(table, images, at, null);
    }
  }

  /**
   * A statement wrote a table that is not watched, and was logged without its rows. Through a
   * trigger, a view or a function it may have written any other.
   */
  record Written(TableName table, BinlogPosition at) implements BinlogEvent {}

  /**
   * A watched table's definition may have changed.
   *
   * @param harmless what the statement did, if its form is known to keep the rows
   */
  record ColumnsInDoubt(
      TableName table, Renames renames, BinlogPosition at, @Nullable Alteration harmless)
      implements BinlogEvent {
    public ColumnsInDoubt(TableName table, Renames renames, BinlogPosition at) {
      this(table, renames, at, null);
    }
  }

  /** A watched table's rows may differ from what its row events say. */
  record RowsInDoubt(TableName table, BinlogPosition at) implements BinlogEvent {}

  /** An XA transaction committed, whose rows follow. Its id is as the binlog spells it. */
  record XaCommitted(String xid, BinlogPosition at) implements BinlogEvent {}
}
