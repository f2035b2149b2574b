package dev.sluice.binlog.statement;

import dev.sluice.core.schema.TableName;
import java.util.Map;
import java.util.Set;

/**
 * What a logged statement means to a feed.
 *
 * @param kind its effect on the transaction and on rows
 * @param xid of an XA statement, as the binlog spells it, and otherwise empty
 * @param named the watched tables whose definitions it may have changed
 * @param renamedColumns new names by old names
 */
public record Statement(
    Kind kind, String xid, Set<TableName> named, Map<String, String> renamedColumns) {
  public Statement(Kind kind, String xid, Set<TableName> named) {
    this(kind, xid, named, Map.of());
  }

  /** A statement's effect on the transaction and on rows. */
  public enum Kind {
    BEGIN,
    COMMIT,
    ROLLBACK,
    ROLLBACK_TO_SAVEPOINT,
    XA_START,
    XA_END,
    XA_COMMIT,
    XA_ROLLBACK,
    DDL,
    /** May have written any table, through a trigger, a view or a function. */
    WRITE,
    HARMLESS
  }

  public static Statement of(Kind kind) {
    return new Statement(kind, "", Set.of());
  }
}
