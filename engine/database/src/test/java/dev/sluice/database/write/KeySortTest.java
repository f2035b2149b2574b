package dev.sluice.database.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeySortTest {
  private static final ColumnType NUMBER = ColumnType.of(SqlType.BIGINT);
  private static final ColumnType TEXT = ColumnType.text(36, "utf8mb4_general_ci");

  private final Random random = new Random(1);

  @Test
  void sortsScatteredNumbersOfAnyRange() {
    for (long range : new long[] {1_000_000, Long.MAX_VALUE}) {
      List<Object> keys = random.longs(2_000, 0, range).boxed().<Object>map(key -> key).toList();
      assertThat(sorted(keys, NUMBER)).hasValue(keys.stream().sorted().toList());
    }
  }

  @Test
  void keysThatAreEqualToTheServerKeepTheirOrder() {
    List<Object> keys = new ArrayList<>(List.of("ABCD-é", "abcd-E ", "AbCd-e"));
    random
        .ints(2_000, 0x1000, 0xA000)
        .forEach(start -> keys.add(random.nextInt(2), Integer.toHexString(start)));
    List<Object> equal = keys.stream().filter(key -> key.toString().contains("-")).toList();
    assertThat(sorted(keys, TEXT).orElseThrow())
        .endsWith(equal.get(0), equal.get(1), equal.get(2))
        .hasSameSizeAs(keys);
  }

  @Test
  void oneKeyWithoutAPlaceLeavesAllAsTheyAre() {
    List<Object> keys = new ArrayList<>();
    random.ints(2_000, 0x1000, 0xFFFF).forEach(start -> keys.add(Integer.toHexString(start)));
    assertThat(sorted(keys, TEXT)).isPresent();
    keys.add("ábcd");
    assertThat(sorted(keys, TEXT)).isEmpty();
  }

  private static Optional<List<Object>> sorted(List<Object> keys, ColumnType type) {
    return KeySort.sorted(
            keys.stream().map(key -> Outcome.none(new Key(new Object[] {key}))).toList(), type)
        .map(outcomes -> outcomes.stream().map(outcome -> outcome.key().values()[0]).toList());
  }
}
