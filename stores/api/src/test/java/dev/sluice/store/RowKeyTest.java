package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowKeyTest {
  private static final List<String> AWKWARD =
      List.of("", "a", "|", "\\", "\\\\", "\\|", "|\\", "a|b", "a\\", "张");

  @Test
  void plainKeysAreReadable() {
    assertThat(key(List.of("a|b\\c")).octets()).isEqualTo("a|b\\c");
    assertThat(key(List.of("eu", "42")).octets()).isEqualTo("eu|42");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyKeyHasARowKeyOfItsOwnThatIsNotEmpty(int size) {
    for (List<String> parts : Lists.cartesianProduct(Collections.nCopies(size, AWKWARD))) {
      assertThat(key(parts).bytes()).isNotEmpty();
      assertThat(key(parts).parts(size).orElseThrow())
          .map(part -> new String(part, UTF_8))
          .isEqualTo(parts);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a|b|c", "a|b\\", "\\a|b"})
  void aRowKeyThatNoTwoPartsGiveHasNone(String octets) {
    assertThat(new RowKey(octets).parts(2)).isEmpty();
  }

  private static RowKey key(List<String> parts) {
    return RowKey.joining(parts.stream().map(part -> part.getBytes(UTF_8)).toList());
  }
}
