package dev.sluice.binlog.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes and reads the parts that subscriptions and events share, in protobuf's encodings. */
final class Fields {
  interface Writer {
    void write(CodedOutputStream out) throws IOException;
  }

  private Fields() {}

  static ByteString encode(Writer writer) {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      writer.write(out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteString();
  }

  static void write(CodedOutputStream out, TableName table) throws IOException {
    out.writeStringNoTag(table.database());
    out.writeStringNoTag(table.table());
  }

  static void write(CodedOutputStream out, BinlogPosition position) throws IOException {
    out.writeStringNoTag(position.file());
    out.writeUInt64NoTag(position.offset());
  }

  static void write(CodedOutputStream out, ResumePoint point) throws IOException {
    write(out, point.position());
    out.writeStringNoTag(point.fileIdentity());
    writeOptional(out, point.gtids());
  }

  static void writeOptional(CodedOutputStream out, @Nullable String text) throws IOException {
    out.writeBoolNoTag(text != null);
    if (text != null) {
      out.writeStringNoTag(text);
    }
  }

  static @Nullable String optional(CodedInputStream in) throws IOException {
    return in.readBool() ? in.readString() : null;
  }

  static TableName table(CodedInputStream in) throws IOException {
    return new TableName(in.readString(), in.readString());
  }

  static BinlogPosition position(CodedInputStream in) throws IOException {
    return new BinlogPosition(in.readString(), in.readUInt64());
  }

  static ResumePoint point(CodedInputStream in) throws IOException {
    return new ResumePoint(position(in), in.readString(), optional(in));
  }
}
