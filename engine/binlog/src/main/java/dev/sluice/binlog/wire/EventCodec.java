package dev.sluice.binlog.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.binlog.BinlogEvent.ColumnsInDoubt;
import dev.sluice.binlog.BinlogEvent.Rows;
import dev.sluice.binlog.BinlogEvent.RowsInDoubt;
import dev.sluice.binlog.BinlogEvent.XaCommitted;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.rows.BinlogRows;
import dev.sluice.binlog.rows.TableLayout;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Packs events. Rows stay as the source logged them, and each table layout is written once. */
final class EventCodec {
  private static final int BOUNDARY = 1;
  private static final int ROWS = 2;
  private static final int COLUMNS_IN_DOUBT = 3;
  private static final int ROWS_IN_DOUBT = 4;
  private static final int XA_COMMITTED = 5;
  private static final int WRITTEN = 6;
  private static final List<RowImages.Kind> KINDS =
      List.of(RowImages.Kind.INSERT, RowImages.Kind.UPDATE, RowImages.Kind.DELETE);

  private final List<TableLayout> layouts = new ArrayList<>();

  private EventCodec() {}

  static ByteString encode(List<BinlogEvent> events) {
    EventCodec codec = new EventCodec();
    return Fields.encode(
        out -> {
          for (BinlogEvent event : events) {
            codec.write(out, event);
          }
        });
  }

  static List<BinlogEvent> decode(ByteString bytes) throws IOException {
    EventCodec codec = new EventCodec();
    CodedInputStream in = bytes.newCodedInput();
    List<BinlogEvent> events = new ArrayList<>();
    while (!in.isAtEnd()) {
      events.add(codec.read(in));
    }
    return events;
  }

  private void write(CodedOutputStream out, BinlogEvent event) throws IOException {
    if (event instanceof Boundary boundary) {
      out.writeUInt32NoTag(BOUNDARY);
      Fields.write(out, boundary.point());
      out.writeInt64NoTag(boundary.epochMillis());
    } else if (event instanceof Rows rows) {
      out.writeUInt32NoTag(ROWS);
      Fields.write(out, rows.table());
      writeImages(out, (BinlogRows) rows.images());
      Fields.write(out, rows.at());
      Fields.writeOptional(out, rows.gtids());
    } else if (event instanceof ColumnsInDoubt doubt) {
      out.writeUInt32NoTag(COLUMNS_IN_DOUBT);
      Fields.write(out, doubt.table());
      writeRenames(out, doubt.renames());
      Fields.write(out, doubt.at());
      Fields.writeOptional(
          out, doubt.harmless() == null ? null : StoredJson.write(doubt.harmless()));
    } else if (event instanceof RowsInDoubt doubt) {
      out.writeUInt32NoTag(ROWS_IN_DOUBT);
      Fields.write(out, doubt.table());
      Fields.write(out, doubt.at());
    } else if (event instanceof BinlogEvent.Written written) {
      out.writeUInt32NoTag(WRITTEN);
      Fields.write(out, written.table());
      Fields.write(out, written.at());
    } else {
      XaCommitted commit = (XaCommitted) event;
      out.writeUInt32NoTag(XA_COMMITTED);
      out.writeStringNoTag(commit.xid());
      Fields.write(out, commit.at());
    }
  }

  private BinlogEvent read(CodedInputStream in) throws IOException {
    return switch (in.readUInt32()) {
      case BOUNDARY -> new Boundary(Fields.point(in), in.readInt64());
      case ROWS ->
          new Rows(Fields.table(in), readImages(in), Fields.position(in), Fields.optional(in));
      case COLUMNS_IN_DOUBT ->
          new ColumnsInDoubt(
              Fields.table(in), readRenames(in), Fields.position(in), readAlteration(in));
      case ROWS_IN_DOUBT -> new RowsInDoubt(Fields.table(in), Fields.position(in));
      case WRITTEN -> new BinlogEvent.Written(Fields.table(in), Fields.position(in));
      case XA_COMMITTED -> new XaCommitted(in.readString(), Fields.position(in));
      default -> throw new IOException("an event of an unknown kind");
    };
  }

  private static void writeRenames(CodedOutputStream out, Renames renames) throws IOException {
    out.writeUInt32NoTag(renames.columns().size());
    for (Map.Entry<String, String> rename : renames.columns().entrySet()) {
      out.writeStringNoTag(rename.getKey());
      out.writeStringNoTag(rename.getValue());
    }
    out.writeUInt32NoTag(renames.dropped().size());
    for (String column : renames.dropped()) {
      out.writeStringNoTag(column);
    }
    out.writeUInt32NoTag(renames.traded().size());
    for (TableName table : renames.traded()) {
      Fields.write(out, table);
    }
    out.writeBoolNoTag(renames.unseen());
  }

  private static @Nullable Alteration readAlteration(CodedInputStream in) throws IOException {
    String json = Fields.optional(in);
    return json == null ? null : StoredJson.read(json, Alteration.class);
  }

  private static Renames readRenames(CodedInputStream in) throws IOException {
    Map<String, String> columns = new HashMap<>();
    for (int left = in.readUInt32(); left > 0; left--) {
      columns.put(in.readString(), in.readString());
    }
    List<String> dropped = new ArrayList<>();
    for (int left = in.readUInt32(); left > 0; left--) {
      dropped.add(in.readString());
    }
    List<TableName> traded = new ArrayList<>();
    for (int left = in.readUInt32(); left > 0; left--) {
      traded.add(Fields.table(in));
    }
    return new Renames(columns, dropped, traded, in.readBool());
  }

  private void writeImages(CodedOutputStream out, BinlogRows rows) throws IOException {
    int known = layouts.lastIndexOf(rows.layout());
    out.writeUInt32NoTag(known < 0 ? layouts.size() : known);
    if (known < 0) {
      layouts.add(rows.layout());
      out.writeByteArrayNoTag(rows.layout().encoded());
    }
    out.writeUInt32NoTag(KINDS.indexOf(rows.kind()));
    out.writeBoolNoTag(rows.jsonDiffs());
    out.writeByteArrayNoTag(rows.images());
  }

  private BinlogRows readImages(CodedInputStream in) throws IOException {
    int layout = in.readUInt32();
    if (layout == layouts.size()) {
      layouts.add(new TableLayout(in.readByteArray()));
    }
    return new BinlogRows(
        KINDS.get(in.readUInt32()), layouts.get(layout), in.readBool(), in.readByteArray());
  }
}
