package dev.sluice.binlog.client;

import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.RowChange;
import com.alibaba.otter.canal.protocol.CanalEntry.TransactionEnd;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.parse.Transactions;
import dev.sluice.binlog.statement.Quoting;
import dev.sluice.binlog.statement.Statement;
import dev.sluice.binlog.statement.Statements;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Turns a stock Canal's entries into rows, boundaries and doubts. */
final class StockEntries {
  private final WatchedTables watched;
  private final Consumer<BinlogEvent> receiver;
  private final Transactions transactions;

  StockEntries(Set<TableName> tables, Consumer<BinlogEvent> receiver) {
    this.watched = new WatchedTables(tables, true);
    this.receiver = receiver;
    this.transactions = new Transactions(tables, receiver);
  }

  void accept(Entry entry) {
    Header header = entry.getHeader();
    BinlogPosition at =
        new BinlogPosition(
            header.getLogfileName(), header.getLogfileOffset() + header.getEventLength());
    try {
      boolean mayEnd =
          switch (entry.getEntryType()) {
            case TRANSACTIONEND -> end(TransactionEnd.parseFrom(entry.getStoreValue()), at);
            case ROWDATA -> change(header, RowChange.parseFrom(entry.getStoreValue()), at);
            default -> false;
          };
      if (mayEnd && transactions.between()) {
        receiver.accept(new BinlogEvent.Boundary(new ResumePoint(at, ""), header.getExecuteTime()));
      }
    } catch (InvalidProtocolBufferException unreadable) {
      transactions.doubtRows(at);
    }
  }

  /**
   * Nothing marks the start of a MariaDB transaction, so an XA transaction's rows are passed on
   * before it is known to be XA. Their tables are put in doubt here, and again at the commit.
   */
  private boolean end(TransactionEnd end, BinlogPosition at) {
    boolean xa = end.getPropsList().stream().anyMatch(pair -> pair.getKey().equals("XA_TYPE"));
    transactions.statement(Statement.of(xa ? Statement.Kind.ROLLBACK : Statement.Kind.COMMIT), at);
    return true;
  }

  private boolean change(Header header, RowChange change, BinlogPosition at) {
    if (change.getEventType() == EventType.QUERY && !change.getIsDdl()) {
      // The SQL text of the row events that follow, or a variable that a statement uses.
      return false;
    }
    if (!change.getSql().isEmpty()) {
      transactions.statement(
          Statements.classify(change.getSql(), Quoting.DEFAULT, change.getDdlSchemaName(), watched),
          at);
      return true;
    }
    TableName spelt = new TableName(header.getSchemaName(), header.getTableName());
    if (watched.all().contains(spelt)) {
      transactions.rows(new BinlogEvent.Rows(spelt, new StockRows(change), at));
    } else {
      // Only the source knows whether a name in another case is the same table.
      Optional<TableName> alike = watched.find(spelt.database(), spelt.table());
      alike.ifPresent(table -> receiver.accept(new BinlogEvent.RowsInDoubt(table, at)));
    }
    return false;
  }
}
