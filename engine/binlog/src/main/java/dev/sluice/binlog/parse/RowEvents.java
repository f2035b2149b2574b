package dev.sluice.binlog.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.taobao.tddl.dbsync.binlog.LogBuffer;
import com.taobao.tddl.dbsync.binlog.LogEvent;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.rows.BinlogRows;
import dev.sluice.binlog.rows.MariaDbCompression;
import dev.sluice.binlog.rows.TableLayout;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.TableName;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs row events with their table maps, and cuts out the watched tables' rows undecoded. */
final class RowEvents {
  private static final int REMEMBERED_MAPS = 10_000;
  private static final int END_OF_STATEMENT = 1;

  /** A table map as it was sent; the next one under its id is nearly always the same. */
  private static final class Mapping {
    final byte[] sent;
    final @Nullable TableName watchedTable;
    final TableLayout layout;

    Mapping(byte[] sent, WatchedTables watched) {
      LogBuffer map = new LogBuffer(sent, 0, sent.length);
      this.sent = sent;
      this.watchedTable = watched.find(name(map), name(map)).orElse(null);
      this.layout = new TableLayout(map.getData(map.remaining()));
    }

    private static String name(LogBuffer map) {
      String name = map.getFullString(map.getUint8(), UTF_8);
      map.forward(1);
      return name;
    }
  }

  private final WatchedTables watched;
  private final Map<Long, Mapping> mappings = new HashMap<>();

  RowEvents(WatchedTables watched) {
    this.watched = watched;
  }

  void map(RawEvent event) {
    LogBuffer body = event.body();
    long tableId = body.getUlong48();
    body.forward(Short.BYTES);
    Mapping known = mappings.get(tableId);
    if (known == null || !event.endsWith(body.position(), known.sent)) {
      mappings.put(tableId, new Mapping(body.getData(body.remaining()), watched));
    }
  }

  void read(
      RawEvent event,
      RowImages.Kind kind,
      BinlogPosition at,
      @Nullable String gtids,
      Transactions transactions) {
    LogBuffer body = event.body();
    Mapping mapping = mappings.get(body.getUlong48());
    if ((body.getUint16() & END_OF_STATEMENT) != 0 && mappings.size() > REMEMBERED_MAPS) {
      mappings.clear();
    }
    if (mapping == null) {
      throw new IllegalArgumentException("no table map came before it");
    }
    if (mapping.watchedTable == null) {
      return;
    }
    int type = event.type();
    if (hasExtraHeader(type)) {
      body.forward(body.getUint16() - Short.BYTES);
    }
    byte[] images =
        type >= LogEvent.WRITE_ROWS_COMPRESSED_EVENT_V1
            ? expand(body, kind)
            : body.getData(body.remaining());
    boolean jsonDiffs = type == LogEvent.PARTIAL_UPDATE_ROWS_EVENT;
    BinlogRows rows = new BinlogRows(kind, mapping.layout, jsonDiffs, images);
    transactions.rows(new BinlogEvent.Rows(mapping.watchedTable, rows, at, gtids));
  }

  private static boolean hasExtraHeader(int type) {
    return (type >= LogEvent.WRITE_ROWS_EVENT && type <= LogEvent.PARTIAL_UPDATE_ROWS_EVENT)
        || type >= LogEvent.WRITE_ROWS_COMPRESSED_EVENT;
  }

  /** MariaDB compresses what follows the column count and the bitmaps. */
  private static byte[] expand(LogBuffer body, RowImages.Kind kind) {
    int start = body.position();
    int bitmap = ((int) body.getPackedLong() + 7) / 8;
    body.forward(kind == RowImages.Kind.UPDATE ? 2 * bitmap : bitmap);
    byte[] plain = body.getData(start, body.position() - start);
    return Bytes.concat(plain, MariaDbCompression.expand(body.getData(body.remaining())));
  }
}
