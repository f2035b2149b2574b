package dev.sluice.binlog.message;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.statement.Quoting;
import dev.sluice.binlog.statement.Statement;
import dev.sluice.binlog.statement.Statements;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one message says of the watched tables, whichever its format. */
public final class Contents {
  private final WatchedTables watched;
  private final BinlogPosition at;
  private final List<BinlogEvent> events = new ArrayList<>();
  private long epochMillis;

  private Contents(WatchedTables watched, BinlogPosition at) {
    this.watched = watched;
    this.at = at;
  }

  /**
   * Reads a message of either format.
   *
   * @param at a place that the binlog reached after the message was written
   */
  public static Contents of(byte[] message, WatchedTables watched, BinlogPosition at)
      throws MalformedMessage {
    Contents contents = new Contents(watched, at);
    if (FlatFormat.recognises(message)) {
      FlatFormat.read(message, contents);
    } else {
      ProtobufFormat.read(message, contents);
    }
    return contents;
  }

  public List<BinlogEvent> events() {
    return events;
  }

  /** When its newest change began, by the source's clock, or 0 if it does not say. */
  public long epochMillis() {
    return epochMillis;
  }

  void began(long millis) {
    epochMillis = Math.max(epochMillis, millis);
  }

  /**
   * Also matches a name in another letter case. That may be another table, but a needless hint
   * costs only one read.
   */
  Optional<TableName> watched(String database, String table) {
    TableName spelt = new TableName(database, table);
    return watched.all().contains(spelt) ? Optional.of(spelt) : watched.find(database, table);
  }

  void rows(TableName table, RowHints hints) {
    events.add(new BinlogEvent.Rows(table, hints, at));
  }

  /**
   * An XA commit raises doubts, since its rows were hinted at the prepare, when a SELECT could not
   * yet see them.
   */
  void statement(String sql, String database) {
    Statement statement = Statements.classify(sql, Quoting.DEFAULT, database, watched);
    for (TableName table : statement.named()) {
      events.add(new BinlogEvent.ColumnsInDoubt(table, statement.renamesOf(table), at));
    }
    boolean xaCommit = statement.kind() == Statement.Kind.XA_COMMIT;
    if (xaCommit) {
      events.add(new BinlogEvent.XaCommitted(statement.xid(), at));
    }
    TableName written = statement.written();
    if (written != null) {
      events.add(new BinlogEvent.Written(written, at));
    } else if (xaCommit || statement.kind() == Statement.Kind.WRITE) {
      watched.all().forEach(table -> events.add(new BinlogEvent.RowsInDoubt(table, at)));
    }
  }
}
