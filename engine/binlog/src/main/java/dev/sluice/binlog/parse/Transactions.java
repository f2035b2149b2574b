package dev.sluice.binlog.parse;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogEvent.ColumnsInDoubt;
import dev.sluice.binlog.BinlogEvent.Rows;
import dev.sluice.binlog.BinlogEvent.RowsInDoubt;
import dev.sluice.binlog.BinlogEvent.XaCommitted;
import dev.sluice.binlog.statement.Statement;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.TableName;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the binlog's transactions. Rows pass at once, except an XA transaction's, which wait for
 * its outcome. A doubt about rows is raised once, where the transaction ends.
 */
public final class Transactions {
  private enum State {
    BETWEEN,
    /** After a GTID: one statement follows, unless it is one that begins a transaction. */
    ANNOUNCED,
    OPEN
  }

  private final Set<TableName> watched;
  private final Consumer<BinlogEvent> receiver;
  private final XaBranches branches = new XaBranches();
  private final Set<TableName> touched = new HashSet<>();
  private final Set<TableName> doubted = new HashSet<>();
  private final Set<TableName> written = new HashSet<>();
  private State state = State.BETWEEN;
  private XaBranches.@Nullable Branch branch;
  private String xid = "";

  public Transactions(Set<TableName> watched, Consumer<BinlogEvent> receiver) {
    this.watched = watched;
    this.receiver = receiver;
  }

  public boolean between() {
    return state == State.BETWEEN;
  }

  /** A GTID announces the next transaction. */
  void announce(BinlogPosition at) {
    abandon(at);
    state = State.ANNOUNCED;
  }

  void begin(boolean xa) {
    state = State.OPEN;
    if (xa && branch == null) {
      branch = branches.open();
    }
  }

  public void rows(Rows rows) {
    state = State.OPEN;
    if (branch != null) {
      branch.hold(rows);
    } else {
      touched.add(rows.table());
      receiver.accept(rows);
    }
  }

  public void statement(Statement statement, BinlogPosition at) {
    for (TableName table : statement.named()) {
      receiver.accept(
          new ColumnsInDoubt(table, statement.renamesOf(table), at, statement.harmless()));
    }
    switch (statement.kind()) {
      case BEGIN -> begin(false);
      case XA_START -> begin(true);
      case XA_END -> xid = statement.xid();
      case COMMIT -> commit(at);
      case ROLLBACK -> abandon(at);
      case ROLLBACK_TO_SAVEPOINT -> {
        doubted.addAll(touched);
        distrustBranch();
      }
      case WRITE -> {
        TableName table = statement.written();
        if (table == null) {
          doubted.addAll(watched);
        } else {
          written.add(table);
        }
        distrustBranch();
      }
      case XA_COMMIT -> release(statement.xid(), branches.remove(statement.xid()), at);
      case XA_ROLLBACK -> branches.remove(statement.xid()).discard();
      case DDL, HARMLESS -> {}
    }
    if (state != State.OPEN) {
      commit(at);
    }
  }

  void commit(BinlogPosition at) {
    if (branch != null) {
      prepare(true, at);
      return;
    }
    for (TableName table : doubted) {
      receiver.accept(new RowsInDoubt(table, at));
    }
    written.forEach(table -> receiver.accept(new BinlogEvent.Written(table, at)));
    written.clear();
    doubted.clear();
    touched.clear();
    state = State.BETWEEN;
  }

  /** Ends an XA transaction's events. MySQL logs a one-phase commit as a kind of prepare. */
  void prepare(boolean committed, BinlogPosition at) {
    XaBranches.Branch prepared = branch;
    branch = null;
    if (prepared != null && committed) {
      release(xid, prepared, at);
    } else if (prepared != null) {
      branches.keep(xid, prepared);
    }
    commit(at);
  }

  /** Ends a transaction that rolled back, or that a crash cut short: only some rows may stand. */
  void abandon(BinlogPosition at) {
    if (branch != null) {
      branch.discard();
      branch = null;
    }
    doubted.addAll(touched);
    commit(at);
  }

  /**
   * Anything may have been written. Said now too, since the transaction's end may be unreadable.
   */
  public void doubtRows(BinlogPosition at) {
    watched.forEach(table -> receiver.accept(new RowsInDoubt(table, at)));
    distrustBranch();
  }

  private void distrustBranch() {
    if (branch != null) {
      branch.discard();
    }
  }

  private void release(String committedXid, XaBranches.Branch committed, BinlogPosition at) {
    receiver.accept(new XaCommitted(committedXid, at));
    if (!committed.complete()) {
      doubted.addAll(watched);
    }
    committed.rows().forEach(rows -> receiver.accept(new Rows(rows.table(), rows.images(), at)));
    committed.discard();
  }
}
