package dev.sluice.binlog.parse;

import com.taobao.tddl.dbsync.binlog.LogContext;
import com.taobao.tddl.dbsync.binlog.LogDecoder;
import com.taobao.tddl.dbsync.binlog.LogEvent;
import com.taobao.tddl.dbsync.binlog.LogPosition;
import com.taobao.tddl.dbsync.binlog.event.RotateLogEvent;
import com.taobao.tddl.dbsync.binlog.event.TransactionPayloadLogEvent;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.statement.Statement;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import java.io.IOException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a dump's events in order. Whatever it cannot decode becomes a doubt. */
public final class BinlogParser {
  private static final Logger LOG = LoggerFactory.getLogger(BinlogParser.class);

  static final int GTID_TAGGED_EVENT = 42;
  private static final int MARIADB_GTID_FLAGS_OFFSET = 12;
  private static final int MARIADB_STANDALONE = 1;
  private static final int MARIADB_PREPARED_XA = 64;

  private final LogDecoder decoder =
      new LogDecoder(LogEvent.UNKNOWN_EVENT, LogEvent.ENUM_END_EVENT);
  private final LogContext context = new LogContext();
  private final WatchedTables watched;
  private final Consumer<BinlogEvent> receiver;
  private final FileCursor cursor;
  private final RowEvents rowEvents;
  private final Transactions transactions;
  private final GtidCursor gtids;
  private boolean checksummed;

  /** Whether this transaction was read before a failover, from a server that logged it earlier. */
  private boolean repeated;

  public BinlogParser(
      ResumePoint from, GtidCursor gtids, WatchedTables watched, Consumer<BinlogEvent> receiver) {
    this.watched = watched;
    this.receiver = receiver;
    this.gtids = gtids;
    this.cursor = new FileCursor(from);
    this.rowEvents = new RowEvents(watched);
    this.transactions =
        new Transactions(
            watched.all(),
            event -> {
              if (!repeated) {
                receiver.accept(event);
              }
            });
    context.setLogPosition(new LogPosition(from.position().file()));
  }

  /** Where the dump must begin. */
  public BinlogPosition dumpStart() {
    return cursor.dumpStart();
  }

  /** Whether the first file has been recognised, and the first boundary reported. */
  public boolean opened() {
    return cursor.opened();
  }

  public void accept(RawEvent event) throws IOException {
    switch (event.type()) {
      case LogEvent.HEARTBEAT_LOG_EVENT, LogEvent.HEARTBEAT_LOG_EVENT_V2 -> {}
      case LogEvent.ROTATE_EVENT -> {
        transactions.abandon(cursor.position());
        cursor.rotate(((RotateLogEvent) decode(event)).getFilename());
      }
      case LogEvent.FORMAT_DESCRIPTION_EVENT -> {
        checksummed =
            decode(event).getHeader().getChecksumAlg() == LogEvent.BINLOG_CHECKSUM_ALG_CRC32;
        cursor.identify(event.serverId(), event.epochSeconds());
        cursor.advance(event.endOffset());
        reportBoundary(event);
      }
      default -> {
        cursor.advance(event.endOffset());
        if (!cursor.beforeStart()) {
          interpretOrDoubt(event);
          reportBoundary(event);
        }
      }
    }
  }

  private void reportBoundary(RawEvent event) {
    if (transactions.between()) {
      receiver.accept(new BinlogEvent.Boundary(cursor.point(gtids), event.epochSeconds() * 1000));
    }
  }

  private void interpretOrDoubt(RawEvent event) {
    int type = event.type();
    try {
      if (!event.whole()) {
        throw new IOException("it is larger than an eighth of the heap");
      }
      RawEvent content = checksummed ? event.verified() : event;
      if (type == LogEvent.TRANSACTION_PAYLOAD_EVENT) {
        CompressedTransaction.forEach((TransactionPayloadLogEvent) decode(event), this::interpret);
      } else {
        interpret(content);
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The binlog event of type {} before {} cannot be read, so the tables will be compared: {}",
          type,
          cursor.position(),
          e.toString());
      doubt(type);
    }
  }

  private void loseGtids() {
    gtids.lose();
    repeated = false;
  }

  private void doubt(int type) {
    BinlogPosition at = cursor.position();
    if (type == LogEvent.GTID_LOG_EVENT || type == LogEvent.GTID_EVENT) {
      loseGtids();
    }
    transactions.doubtRows(at);
    switch (type) {
      case LogEvent.QUERY_EVENT, LogEvent.QUERY_COMPRESSED_EVENT ->
          transactions.statement(new Statement(Statement.Kind.DDL, "", watched.all()), at);
      case LogEvent.XID_EVENT, LogEvent.TRANSACTION_PAYLOAD_EVENT -> transactions.commit(at);
      default -> {}
    }
  }

  private void interpret(RawEvent event) {
    BinlogPosition at = cursor.position();
    switch (event.type()) {
      case LogEvent.GTID_LOG_EVENT -> {
        transactions.announce(at);
        repeated = !gtids.passMySql(event);
      }
      case LogEvent.ANONYMOUS_GTID_LOG_EVENT, GTID_TAGGED_EVENT -> {
        transactions.announce(at);
        loseGtids();
      }
      case LogEvent.GTID_EVENT -> {
        int flags = event.body().forward(MARIADB_GTID_FLAGS_OFFSET).getUint8();
        transactions.announce(at);
        gtids.passMariaDb(event);
        if ((flags & MARIADB_STANDALONE) == 0) {
          transactions.begin((flags & MARIADB_PREPARED_XA) != 0);
        }
      }
      case LogEvent.QUERY_EVENT, LogEvent.QUERY_COMPRESSED_EVENT ->
          transactions.statement(QueryEvents.read(event, watched), at);
      case LogEvent.EXECUTE_LOAD_QUERY_EVENT ->
          transactions.statement(Statement.of(Statement.Kind.WRITE), at);
      case LogEvent.XID_EVENT -> transactions.commit(at);
      case LogEvent.XA_PREPARE_LOG_EVENT -> transactions.prepare(event.body().getUint8() != 0, at);
      case LogEvent.TABLE_MAP_EVENT -> {
        transactions.begin(false);
        rowEvents.map(event);
      }
      case LogEvent.WRITE_ROWS_EVENT_V1,
          LogEvent.WRITE_ROWS_EVENT,
          LogEvent.WRITE_ROWS_COMPRESSED_EVENT_V1,
          LogEvent.WRITE_ROWS_COMPRESSED_EVENT ->
          rowEvents.read(event, RowImages.Kind.INSERT, at, gtids.upTo(at), transactions);
      case LogEvent.UPDATE_ROWS_EVENT_V1,
          LogEvent.UPDATE_ROWS_EVENT,
          LogEvent.PARTIAL_UPDATE_ROWS_EVENT,
          LogEvent.UPDATE_ROWS_COMPRESSED_EVENT_V1,
          LogEvent.UPDATE_ROWS_COMPRESSED_EVENT ->
          rowEvents.read(event, RowImages.Kind.UPDATE, at, gtids.upTo(at), transactions);
      case LogEvent.DELETE_ROWS_EVENT_V1,
          LogEvent.DELETE_ROWS_EVENT,
          LogEvent.DELETE_ROWS_COMPRESSED_EVENT_V1,
          LogEvent.DELETE_ROWS_COMPRESSED_EVENT ->
          rowEvents.read(event, RowImages.Kind.DELETE, at, gtids.upTo(at), transactions);
      case LogEvent.INCIDENT_EVENT -> {
        transactions.doubtRows(at);
        transactions.statement(Statement.of(Statement.Kind.HARMLESS), at);
      }
      case LogEvent.STOP_EVENT,
          LogEvent.INTVAR_EVENT,
          LogEvent.RAND_EVENT,
          LogEvent.USER_VAR_EVENT,
          LogEvent.BEGIN_LOAD_QUERY_EVENT,
          LogEvent.APPEND_BLOCK_EVENT,
          LogEvent.DELETE_FILE_EVENT,
          LogEvent.IGNORABLE_LOG_EVENT,
          LogEvent.ROWS_QUERY_LOG_EVENT,
          LogEvent.PREVIOUS_GTIDS_LOG_EVENT,
          LogEvent.TRANSACTION_CONTEXT_EVENT,
          LogEvent.VIEW_CHANGE_EVENT,
          LogEvent.ANNOTATE_ROWS_EVENT,
          LogEvent.BINLOG_CHECKPOINT_EVENT,
          LogEvent.GTID_LIST_EVENT,
          LogEvent.START_ENCRYPTION_EVENT -> {}
      default -> {
        if (!event.ignorable()) {
          throw new IllegalArgumentException("its type is unknown");
        }
      }
    }
  }

  private LogEvent decode(RawEvent event) throws IOException {
    return decoder.decode(event.buffer(), context);
  }
}
