package dev.sluice.binlog.statement;

import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a logged statement means to a feed.
 *
 * @param kind its effect on the transaction and on rows
 * @param xid of an XA statement, as the binlog spells it, and otherwise empty
 * @param named the watched tables whose definitions it may have changed
 * @param renames for those of them in which it renamed or dropped something
 * @param written the one table that a write names as its target, unless that is watched
 * @param harmless what it did to the named tables, if its form keeps their rows
 */
public record Statement(
    Kind kind,
    String xid,
    Set<TableName> named,
    Map<TableName, Renames> renames,
    @Nullable TableName written,
    @Nullable Alteration harmless) {
  public Statement(Kind kind, String xid, Set<TableName> named, Map<TableName, Renames> renames) {
    this(kind, xid, named, renames, null, null);
  }

  public Statement(Kind kind, String xid, Set<TableName> named) {
    this(kind, xid, named, Map.of());
  }

  /** What it renamed in one of the named tables. */
  public Renames renamesOf(TableName table) {
    return renames.getOrDefault(table, Renames.NONE);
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
