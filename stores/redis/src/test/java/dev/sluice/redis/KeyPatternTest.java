package dev.sluice.redis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPatternTest {
  private static final List<String> AWKWARD =
      List.of("", "a", ":", "a:b", "%", "%3A", "%25", "%253A", "*", "张");

  @Test
  void noTwoKeysAreSpeltAlike() {
    KeyPattern pattern = KeyPattern.of("line:{order}:n{number}.");

    assertThat(pattern.key(List.of("a:b", "7")::get)).isEqualTo("line:a%3Ab:n7.");
    for (List<String> values : Lists.cartesianProduct(AWKWARD, AWKWARD)) {
      assertThat(pattern.values(pattern.key(values::get))).hasValue(values);
    }
    assertThat(
            Stream.of("line:a:n7.:cart", "line:a:7.", "line:50%:n7.", "lines:a:n7.")
                .map(pattern::values))
        .allMatch(Optional::isEmpty);
  }

  @ParameterizedTest
  @CsvSource({
    "user:{id}, user:{name}, true",
    "user:{id}, user:v{id}, true",
    "user:{id}:cart, user:by-mail:{mail}, true",
    "a{id}, {id}b, true",
    "user:{id}, user:{id}:cart, false",
    "user:{id}, users:{id}, false",
    "u:a{id}, u:b{id}, false",
    "u:{id}.a, u:{id}.b, false",
    "u:x{id}:a, u:y:{id}, false"
  })
  void twoPatternsOverlapIfOneKeyFitsBoth(String one, String other, boolean overlaps) {
    assertThat(KeyPattern.of(one).overlaps(KeyPattern.of(other))).isEqualTo(overlaps);
    assertThat(KeyPattern.of(other).overlaps(KeyPattern.of(one))).isEqualTo(overlaps);
  }
}
