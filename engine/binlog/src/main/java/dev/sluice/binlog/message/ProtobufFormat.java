package dev.sluice.binlog.message;

import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.RowChange;
import com.alibaba.otter.canal.protocol.exception.CanalClientException;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sluice.binlog.RowImages.Kind;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Optional;

/** Canal's protobuf message: a batch of entries, in the packet that its TCP clients get. */
final class ProtobufFormat {
  private ProtobufFormat() {}

  static void read(byte[] message, Contents contents) throws MalformedMessage {
    try {
      for (Entry entry : CanalMessageDeserializer.deserializer(message).getEntries()) {
        contents.began(entry.getHeader().getExecuteTime());
        if (entry.getEntryType() == EntryType.ROWDATA) {
          read(entry.getHeader(), RowChange.parseFrom(entry.getStoreValue()), contents);
        }
      }
    } catch (CanalClientException | InvalidProtocolBufferException e) {
      throw new MalformedMessage("it is neither flat JSON nor Canal's protobuf");
    }
  }

  private static void read(Header header, RowChange change, Contents contents)
      throws MalformedMessage {
    if (change.getEventType() == EventType.QUERY && !change.getIsDdl()) {
      // The SQL text of the rows that follow, or a variable that a statement uses.
      return;
    }
    if (!change.getSql().isEmpty()) {
      contents.statement(change.getSql(), change.getDdlSchemaName());
      return;
    }
    Optional<TableName> table = contents.watched(header.getSchemaName(), header.getTableName());
    if (table.isPresent()) {
      contents.rows(table.get(), hints(change));
    }
  }

  private static RowHints hints(RowChange change) throws MalformedMessage {
    if (change.getRowDatasCount() == 0) {
      throw new MalformedMessage("an entry has neither rows nor a statement");
    }
    return new RowHints(
        switch (change.getEventType()) {
          case INSERT -> Kind.INSERT;
          case DELETE -> Kind.DELETE;
          default -> Kind.UPDATE;
        },
        change.getRowDatasList().stream()
            .map(
                row ->
                    new RowHints.Row(
                        cells(row.getBeforeColumnsList()), cells(row.getAfterColumnsList())))
            .toList());
  }

  private static List<Cell> cells(List<CanalEntry.Column> columns) {
    return columns.stream()
        .map(
            column ->
                new Cell(
                    column.getName(),
                    column.getIsNull() ? null : column.getValue(),
                    column.getSqlType(),
                    column.getMysqlType()))
        .toList();
  }
}
