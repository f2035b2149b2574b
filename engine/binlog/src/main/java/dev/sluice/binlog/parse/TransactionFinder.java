package dev.sluice.binlog.parse;

import com.taobao.tddl.dbsync.binlog.LogContext;
import com.taobao.tddl.dbsync.binlog.LogDecoder;
import com.taobao.tddl.dbsync.binlog.LogEvent;
import com.taobao.tddl.dbsync.binlog.LogPosition;
import com.taobao.tddl.dbsync.binlog.event.RotateLogEvent;
import dev.sluice.core.position.BinlogPosition;
import java.io.IOException;
import java.util.Optional;

/** Takes the events of a dump that began at no known place, until one starts a transaction. */
public final class TransactionFinder {
  private final LogDecoder decoder =
      new LogDecoder(LogEvent.UNKNOWN_EVENT, LogEvent.ENUM_END_EVENT);
  private final LogContext context = new LogContext();
  private String file = "";

  public TransactionFinder() {
    context.setLogPosition(new LogPosition(""));
  }

  public Optional<BinlogPosition> startOf(RawEvent event) throws IOException {
    switch (event.type()) {
      case LogEvent.ROTATE_EVENT ->
          file = ((RotateLogEvent) decoder.decode(event.buffer(), context)).getFilename();
      // It says whether the next file's name is followed by a checksum.
      case LogEvent.FORMAT_DESCRIPTION_EVENT -> decoder.decode(event.buffer(), context);
      case LogEvent.GTID_EVENT,
          LogEvent.GTID_LOG_EVENT,
          LogEvent.ANONYMOUS_GTID_LOG_EVENT,
          BinlogParser.GTID_TAGGED_EVENT -> {
        return Optional.of(new BinlogPosition(file, event.endOffset() - event.declaredLength()));
      }
      default -> {}
    }
    return Optional.empty();
  }
}
