package dev.sluice.core.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.TestPlans;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.RowLimit;
import dev.sluice.core.value.ValueJson;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LaneRecordTest {
  private static final Plan PLAN =
      TestPlans.of(
          List.of(
              new Column("id", ColumnType.of(SqlType.BIGINT), false),
              new Column("big", ColumnType.unsigned(SqlType.BIGINT), true),
              new Column("text", ColumnType.text(99, "utf8mb4_bin"), true),
              new Column("bytes", ColumnType.bytes(99), true),
              new Column("real", ColumnType.of(SqlType.DOUBLE), true),
              new Column("exact", ColumnType.decimal(30, 10), true)));

  @Property(seed = "1", tries = 500)
  void everyValueSurvivesARecordAndAKeyList(
      @ForAll long id,
      @ForAll @Size(max = 60) List<Integer> codePoints,
      @ForAll byte[] bytes,
      @ForAll long bits) {
    String text =
        codePoints.stream()
            .map(c -> Math.floorMod(c, c % 2 == 0 ? 0x100 : 0x110000))
            .filter(c -> c < 0xD800 || c > 0xDFFF)
            .map(Character::toString)
            .collect(joining());
    Object[] row = {
      id,
      Values.integer(new BigInteger(Long.toUnsignedString(bits))),
      text,
      bytes,
      Double.longBitsToDouble(bits >>> 2),
      BigDecimal.valueOf(bits, 10)
    };
    Object[] sparse = {id, null, bytes, null, -0.0, null};
    RecordBuilder builder = new RecordBuilder("abc");
    builder.add(Change.present(row, 1));
    builder.add(Change.absent(Key.of(row, 1)));
    builder.add(Change.present(sparse, 1));

    List<Change> changes =
        LaneRecord.parse(builder.build(new Mark(7, 3))).orElseThrow().changes(PLAN);

    assertThat(changes)
        .extracting(Change::kind)
        .containsExactly(Change.Kind.UPSERT, Change.Kind.DELETE, Change.Kind.UPSERT);
    assertThat(changes)
        .extracting(change -> new Key(change.values()))
        .containsExactly(new Key(row), Key.of(row, 1), new Key(sparse));
    List<Key> keys = List.of(new Key(row), new Key(sparse));
    assertThat(ValueJson.readKeys(ValueJson.writeKeys(keys), PLAN.carried())).isEqualTo(keys);
  }

  @Test
  void aRecordInFormatOneOpensWhole() {
    String stored =
        "{\"format\":1,\"stream\":7,\"sequence\":3,\"plan\":\"abc\",\"changes\":[[\"u\",1,18446744073709551615,\"张\",[\"AP8=\"],\"0.5\",\"1.0000000000\"],[\"d\",2],[\"x\",3],[\"r\",4,null,null,null,null,null],[\"c\",5]]}";

    LaneRecord record = LaneRecord.parse(stored.getBytes(UTF_8)).orElseThrow();

    assertThat(record.mark()).isEqualTo(new Mark(7, 3));
    assertThat(record.planId()).isEqualTo("abc");
    assertThat(record.changes(PLAN))
        .extracting(Change::kind)
        .containsExactly(
            Change.Kind.UPSERT,
            Change.Kind.DELETE,
            Change.Kind.OVERSIZED,
            Change.Kind.RETRACT,
            Change.Kind.CLEAR);
    assertThat(record.changes(PLAN).get(0).values())
        .containsExactly(
            1L,
            new BigInteger("18446744073709551615"),
            "张",
            new byte[] {0, -1},
            0.5,
            new BigDecimal("1.0000000000"));
  }

  @Test
  void aStrangersMessageIsNoRecordAndANewerOneIsRefused() {
    assertThat(LaneRecord.parse("{\"id\":1}".getBytes(UTF_8))).isEmpty();
    assertThatThrownBy(() -> LaneRecord.parse("{\"format\":2,\"other\":1}".getBytes(UTF_8)))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void aRowOverTheLimitTravelsAsItsKey() {
    assertThat(Change.present(new Object[] {1L, new byte[RowLimit.BYTES - 100]}, 1).kind())
        .isEqualTo(Change.Kind.UPSERT);
    assertThat(Change.present(new Object[] {1L, new byte[RowLimit.BYTES]}, 1).values())
        .containsExactly(1L);
    assertThat(Change.present(new Object[] {1L, "\0".repeat(RowLimit.BYTES / 5)}, 1).kind())
        .isEqualTo(Change.Kind.OVERSIZED);
  }
}
