package dev.sluice.binlog.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.taobao.tddl.dbsync.binlog.LogEvent;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.binlog.BinlogEvent.ColumnsInDoubt;
import dev.sluice.binlog.BinlogEvent.RowsInDoubt;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Event sequences that a test's server cannot cheaply be made to write. */
final class BinlogParserTest {
  private static final TableName T = new TableName("raw", "t");
  private static final long GIB = 1L << 30;
  private static final int FUTURE_EVENT = 99;

  private final List<BinlogEvent> events = new ArrayList<>();
  private BinlogParser parser;

  @Test
  void offsetsGoOnPastFourGigabytes() throws IOException {
    open(3 * GIB);
    send(LogEvent.XID_EVENT, 4 * GIB + 7);
    assertThat(boundaries()).containsExactly("b.000002:" + 3 * GIB, "b.000002:" + (4 * GIB + 7));
  }

  @Test
  void aPlacePastFourGigabytesIsReachedFromTheFilesStart() throws IOException {
    open(5 * GIB);
    assertThat(parser.dumpStart().offset()).isEqualTo(4);
    for (long end = 5 * GIB / 8; end <= 5 * GIB; end += 5 * GIB / 8) {
      send(LogEvent.INCIDENT_EVENT, end);
    }
    send(LogEvent.XID_EVENT, 5 * GIB + 7);
    assertThat(events).allMatch(Boundary.class::isInstance);
    assertThat(boundaries()).containsExactly("b.000002:" + 5 * GIB, "b.000002:" + (5 * GIB + 7));
  }

  @Test
  void aNewFileHasNoBoundaryUntilItsIdentityIsKnown() throws IOException {
    open(500);
    rotate("b.000003");
    rotate("b.000003");
    describeFormat(2000, 256);
    send(LogEvent.BINLOG_CHECKPOINT_EVENT, 300, "\10\0\0\0b.000002".getBytes(US_ASCII));
    assertThat(events)
        .map(event -> ((Boundary) event).point())
        .containsExactly(
            new ResumePoint(new BinlogPosition("b.000002", 500), "1-1000"),
            new ResumePoint(new BinlogPosition("b.000003", 256), "1-2000"),
            new ResumePoint(new BinlogPosition("b.000003", 300), "1-2000"));
  }

  @Test
  void aStepBackToAnEarlierFileIsLostHistory() throws IOException {
    open(500);
    assertThatThrownBy(() -> rotate("b.000001"))
        .isInstanceOfSatisfying(
            FeedException.class,
            e -> assertThat(e.kind()).isEqualTo(FeedException.Kind.HISTORY_LOST));
  }

  @ParameterizedTest
  @ValueSource(ints = {LogEvent.INCIDENT_EVENT, FUTURE_EVENT, LogEvent.WRITE_ROWS_EVENT})
  void anIncidentOrAnUnreadableEventIsADoubt(int type) throws IOException {
    open(500);
    send(type, 600);
    assertThat(events).contains(new RowsInDoubt(T, new BinlogPosition("b.000002", 600)));
    assertThat(boundaries()).endsWith("b.000002:600");
  }

  @Test
  void anUnreadableStatementMayHaveBeenDdl() throws IOException {
    open(500);
    send(LogEvent.GTID_LOG_EVENT, 550);
    send(LogEvent.QUERY_EVENT, 600);
    assertThat(events)
        .contains(new ColumnsInDoubt(T, Renames.NONE, new BinlogPosition("b.000002", 600)));
    assertThat(boundaries()).containsExactly("b.000002:500", "b.000002:600");
  }

  @Test
  void anUnknownEventThatSaysItIsIgnorableIsIgnored() throws IOException {
    open(500);
    parser.accept(event(FUTURE_EVENT, 0, 600, LogEvent.LOG_EVENT_IGNORABLE_F, new byte[0]));
    assertThat(events).hasSize(2).allMatch(Boundary.class::isInstance);
  }

  @Test
  void rowsOfATransactionThatACrashCutShortAreDoubted() throws IOException {
    open(500);
    byte[] table = "\7\0\0\0\0\0\0\0\3raw\0\1t\0\1\1\0\0".getBytes(US_ASCII);
    send(LogEvent.TABLE_MAP_EVENT, 550, table);
    send(LogEvent.WRITE_ROWS_EVENT_V1, 600, "\7\0\0\0\0\0\1\0\1\1\0\5".getBytes(US_ASCII));
    rotate("b.000003");
    assertThat(events.get(1)).isInstanceOf(BinlogEvent.Rows.class);
    assertThat(events).endsWith(new RowsInDoubt(T, new BinlogPosition("b.000002", 600)));
  }

  private void open(long offset) throws IOException {
    ResumePoint from = new ResumePoint(new BinlogPosition("b.000002", offset), "");
    parser =
        new BinlogParser(
            from, GtidCursor.unknown(), new WatchedTables(Set.of(T), false), events::add);
    rotate("b.000002");
    describeFormat(1000, 0);
  }

  private void rotate(String file) throws IOException {
    send(LogEvent.ROTATE_EVENT, 0, ("\4\0\0\0\0\0\0\0" + file).getBytes(US_ASCII));
  }

  /** Format 4, by a server from before checksums. */
  private void describeFormat(int created, long end) throws IOException {
    ByteBuffer body = ByteBuffer.allocate(57 + 40).put((byte) 4).put((byte) 0);
    body.put("5.5.0".getBytes(US_ASCII)).put(56, (byte) RawEvent.HEADER_LENGTH);
    body.put(56 + LogEvent.ROTATE_EVENT, (byte) Long.BYTES);
    parser.accept(event(LogEvent.FORMAT_DESCRIPTION_EVENT, created, end, 0, body.array()));
  }

  private void send(int type, long end, byte... body) throws IOException {
    parser.accept(event(type, 0, end, 0, body));
  }

  private static RawEvent event(int type, int seconds, long end, int flags, byte[] body) {
    int length = RawEvent.HEADER_LENGTH + body.length;
    ByteBuffer event = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    event.putInt(seconds).put((byte) type).putInt(1).putInt(length).putInt((int) end);
    return new RawEvent(event.putShort((short) flags).put(body).array(), 0, length);
  }

  private List<String> boundaries() {
    return events.stream()
        .filter(Boundary.class::isInstance)
        .map(event -> ((Boundary) event).point().position().toString())
        .toList();
  }
}
