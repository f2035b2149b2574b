package dev.sluice.binlog.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalPacket;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ContentsTest {
  private static final TableName T = new TableName("raw", "t");
  private static final BinlogPosition AT = new BinlogPosition("bin.000001", 400);
  private static final ColumnType INT = ColumnType.of(SqlType.INT);
  private static final TableSchema SCHEMA =
      new TableSchema(
          T,
          List.of(new Column("id", INT, false), new Column("v", INT, true)),
          List.of(),
          0,
          false,
          true,
          "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'type':'INSERT','data':[{'id':'1','v':null},{'V':'5','ID':2}]    | +1 +2
          'type':'DELETE','data':[{'id':'1'}],'old':null                   | -1
          'type':'UPDATE','data':[{'id':'2','v':'5'}],'old':[{'id':'1'}]   | -1+2
          'type':'UPDATE','data':[{'id':'1','v':'5'}],'old':[{'v':'4'}]    | -1+1
          'type':'UPDATE','data':[{'id':'x'}],'old':[{'id':'1'}]           | -1 +?
          'type':'UPDATE','data':[{'v':'5'}],'old':[{}]                    | -?+?
          'type':'INSERT','data':[{'id':null}]                             | +?
          'type':'INSERT','data':[{'dropped':'1','id':'5'}]                | +?
          """)
  void flatRowsNameTheirOldAndNewKeys(String fields, String keys) throws MalformedMessage {
    assertThat(keys(read(flat(fields)))).isEqualTo(keys);
  }

  @Test
  void aMinimalProtobufUpdateKeepsItsKey() throws MalformedMessage {
    Contents contents = read(protobuf());
    assertThat(keys(contents)).isEqualTo("-1+1");
    assertThat(contents.epochMillis()).isEqualTo(7_000);
  }

  @Test
  void statementsRaiseDoubts() throws MalformedMessage {
    assertThat(
            read(flat("'type':'ALTER','isDdl':true,'sql':'ALTER TABLE t RENAME COLUMN v TO w'"))
                .events())
        .containsExactly(
            new BinlogEvent.ColumnsInDoubt(
                T, new Renames(Map.of("v", "w"), List.of("v"), List.of(), false), AT));
    assertThat(read(flat("'type':'DELETE','data':null,'sql':'DELETE FROM other'")).events())
        .containsExactly(new BinlogEvent.Written(new TableName("raw", "other"), AT));
    assertThat(
            read(json("{'database':'','table':'','type':'XACOMMIT','sql':'XA COMMIT 1'}")).events())
        .hasAtLeastOneElementOfType(BinlogEvent.XaCommitted.class)
        .endsWith(new BinlogEvent.RowsInDoubt(T, AT));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " {'es':7000,'database':'raw','table':'other','type':'INSERT','data':[1]}",
        "{'es':7000,'database':'clean','type':'ALTER','isDdl':true,'sql':'ALTER TABLE t FORCE'}",
        "{'es':7000,'database':'','type':'QUERY','isDdl':false,'sql':'DELETE FROM raw.t'}"
      })
  void otherMessagesTellOnlyTheTime(String message) throws MalformedMessage {
    Contents contents = read(json(message));
    assertThat(contents.events()).isEmpty();
    assertThat(contents.epochMillis()).isEqualTo(7_000);
  }

  static Stream<byte[]> malformed() {
    return Stream.of(
        json(""),
        json("secret"),
        json("['secret']"),
        json("{'name':'secret'}"),
        json("{'name':'secret"),
        json("{'secret':" + "[".repeat(100_000)),
        flat("'type':'secret','data':[{'id':'1'}]"),
        flat("'type':'INSERT','data':'secret'"),
        flat("'type':'INSERT','data':['secret']"),
        flat("'type':'UPDATE','data':[{'id':'secret'}],'old':null"),
        flat("'type':'DELETE','data':[{'id':'1'}]} {'secret':1"),
        Arrays.copyOf(protobuf(), 20));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("malformed")
  void aMalformedMessageIsNotQuoted(byte[] message) {
    assertThatThrownBy(() -> read(message))
        .isInstanceOf(MalformedMessage.class)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void aDamagedMessageIsReadOrMalformed() {
    Random dice = new Random(1);
    int refused = 0;
    for (int i = 0; i < 10_000; i++) {
      byte[] message =
          i % 2 == 0
              ? protobuf()
              : flat("'type':'UPDATE','es':1,'data':[{'id':'2','v':null}],'old':[{'id':'1'}]");
      message[dice.nextInt(message.length)] = (byte) dice.nextInt();
      try {
        assertThat(keys(read(message))).matches("[-+?\\d ]*");
      } catch (MalformedMessage e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1_000, 9_000);
  }

  static Stream<Arguments> values() {
    Object unknown = RowImages.UNKNOWN;
    ColumnType millis = ColumnType.temporal(SqlType.DATETIME, 3);
    return Stream.of(
        arguments(millis, "2024-02-29 23:59:59.120", "2024-02-29 23:59:59.120"),
        arguments(millis, "2024-02-29 23:59:59.12", unknown),
        arguments(millis, "2024-02-29 23:59:59", unknown),
        arguments(ColumnType.of(SqlType.DATE), "0000-00-00", "0000-00-00"),
        arguments(ColumnType.of(SqlType.DATE), "2024-13-01", unknown),
        arguments(ColumnType.of(SqlType.TIME), "-838:59:59", "-838:59:59"),
        arguments(ColumnType.of(SqlType.TIME), "1:00:00", unknown),
        arguments(ColumnType.of(SqlType.TIMESTAMP), "2024-01-01 00:00:00", unknown),
        arguments(ColumnType.decimal(6, 2), "1.5", new BigDecimal("1.50")),
        arguments(ColumnType.decimal(6, 2), "1e99999999", unknown),
        arguments(ColumnType.of(SqlType.DOUBLE), "1e999", unknown),
        arguments(ColumnType.of(SqlType.DOUBLE), "NaN", unknown),
        arguments(ColumnType.text(9, "utf8mb4_bin"), "😀", "😀"),
        arguments(ColumnType.text(9, "utf8mb4_bin"), "😀".substring(1), unknown),
        arguments(ColumnType.text(9, "utf8mb3_bin"), "😀", unknown));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("values")
  void aValueIsAsASelectGivesItOrUnknown(ColumnType type, String text, Object value) {
    assertThat(new Cell("k", text, Types.OTHER, "").valueIn(new Column("k", type, false)))
        .isEqualTo(value);
  }

  private static Contents read(byte[] message) throws MalformedMessage {
    return Contents.of(message, new WatchedTables(Set.of(T), true), AT);
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  private static byte[] flat(String fields) {
    return json("{'database':'raw','table':'t'," + fields + "}");
  }

  private static byte[] protobuf() {
    CanalEntry.RowChange change =
        CanalEntry.RowChange.newBuilder()
            .setEventType(CanalEntry.EventType.UPDATE)
            .addRowDatas(
                CanalEntry.RowData.newBuilder()
                    .addBeforeColumns(CanalEntry.Column.newBuilder().setName("id").setValue("1"))
                    .addAfterColumns(CanalEntry.Column.newBuilder().setName("v").setValue("5")))
            .build();
    CanalEntry.Entry entry =
        CanalEntry.Entry.newBuilder()
            .setHeader(
                CanalEntry.Header.newBuilder()
                    .setSchemaName("raw")
                    .setTableName("t")
                    .setExecuteTime(7_000))
            .setEntryType(CanalEntry.EntryType.ROWDATA)
            .setStoreValue(change.toByteString())
            .build();
    return CanalPacket.Packet.newBuilder()
        .setType(CanalPacket.PacketType.MESSAGES)
        .setBody(
            CanalPacket.Messages.newBuilder()
                .addMessages(entry.toByteString())
                .build()
                .toByteString())
        .build()
        .toByteArray();
  }

  private static String keys(Contents contents) {
    List<String> rows = new ArrayList<>();
    for (BinlogEvent event : contents.events()) {
      if (event instanceof BinlogEvent.Rows changed) {
        assertThat(changed.images().hintsOnly()).isTrue();
        changed
            .images()
            .read(
                SCHEMA,
                new int[] {0},
                (before, after) -> rows.add(key("-", before) + key("+", after)));
      }
    }
    return String.join(" ", rows);
  }

  private static String key(String sign, Object[] image) {
    return image == null ? "" : sign + (RowImages.UNKNOWN.equals(image[0]) ? "?" : image[0]);
  }
}
