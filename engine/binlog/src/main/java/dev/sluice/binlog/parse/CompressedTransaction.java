package dev.sluice.binlog.parse;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import com.taobao.tddl.dbsync.binlog.event.TransactionPayloadLogEvent;
import dev.sluice.binlog.rows.BinlogRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Opens MySQL's compressed transaction one event at a time, where Canal inflates it whole. */
final class CompressedTransaction {
  private CompressedTransaction() {}

  /** The inner events have no checksums and no positions. */
  static void forEach(TransactionPayloadLogEvent payload, Consumer<RawEvent> receiver)
      throws IOException {
    try (InputStream events = open(payload)) {
      byte[] header = new byte[RawEvent.HEADER_LENGTH];
      while (events.read(header, 0, 1) > 0) {
        ByteStreams.readFully(events, header, 1, header.length - 1);
        long length = new RawEvent(header, 0, header.length).declaredLength();
        if (length > BinlogRows.LARGEST_EVENT) {
          throw new IOException("it holds an event larger than an eighth of the heap");
        }
        byte[] event = Arrays.copyOf(header, (int) length);
        ByteStreams.readFully(events, event, header.length, event.length - header.length);
        receiver.accept(new RawEvent(event, 0, event.length));
      }
    }
  }

  private static InputStream open(TransactionPayloadLogEvent payload) throws IOException {
    InputStream stored = new ByteArrayInputStream(payload.getPayload());
    return payload.isCompressByNone()
        ? stored
        : new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE);
  }
}
