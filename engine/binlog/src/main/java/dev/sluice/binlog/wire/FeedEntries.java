package dev.sluice.binlog.wire;

import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.Pair;
import com.google.protobuf.ByteString;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.FeedException;
import java.io.IOException;
import java.util.List;

/**
 * A feed as Canal entries. One entry holds all that one poll gave, since Canal's store waits for a
 * full batch of entries; an empty poll is a heartbeat, and a failure is the last entry.
 */
public final class FeedEntries {
  private static final String MARK = "sluice";
  private static final String EVENTS = "EVENTS";

  private FeedEntries() {}

  public static Entry of(List<BinlogEvent> events) {
    EntryType type = events.isEmpty() ? EntryType.HEARTBEAT : EntryType.ROWDATA;
    return entry(type, EVENTS, EventCodec.encode(events));
  }

  public static Entry of(FeedException failure) {
    ByteString message = ByteString.copyFromUtf8(String.valueOf(failure.getMessage()));
    return entry(EntryType.HEARTBEAT, failure.kind().name(), message);
  }

  /** Whether Sluice's server made this entry. */
  public static boolean recognises(Entry entry) {
    Header header = entry.getHeader();
    return header.getPropsCount() == 1 && header.getProps(0).getKey().equals(MARK);
  }

  /**
   * The events in an entry.
   *
   * @throws FeedException if it holds the server's failure
   */
  public static List<BinlogEvent> open(Entry entry) throws IOException {
    String content = entry.getHeader().getProps(0).getValue();
    if (!content.equals(EVENTS)) {
      throw new FeedException(
          FeedException.Kind.valueOf(content),
          "The Canal server reports: " + entry.getStoreValue().toStringUtf8(),
          null);
    }
    return EventCodec.decode(entry.getStoreValue());
  }

  private static Entry entry(EntryType type, String content, ByteString value) {
    return Entry.newBuilder()
        .setHeader(Header.newBuilder().addProps(Pair.newBuilder().setKey(MARK).setValue(content)))
        .setEntryType(type)
        .setStoreValue(value)
        .build();
  }
}
