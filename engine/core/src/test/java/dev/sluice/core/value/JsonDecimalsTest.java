package dev.sluice.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonDecimalsTest {
  @Test
  void eachNumberThatADoubleWouldRoundIsFoundWithItsPath() {
    String json =
        """
        {"a": "12345678901234567.89", "b\\"[": [1, {"c": -12345678901234567.89}, 0.12345678901234567], "d": 18446744073709551616}""";

    assertThat(JsonDecimals.in(json))
        .isEqualTo(
            Map.of(
                "$.\"b\\\"[\"[1].\"c\"", new BigDecimal("-12345678901234567.89"),
                "$.\"b\\\"[\"[2]", new BigDecimal("0.12345678901234567"),
                "$.\"d\"", new BigDecimal("18446744073709551616")));
    assertThat(JsonDecimals.in("1234567890123456789.5")).containsOnlyKeys("$");
  }

  @Test
  void doublesAndIntegersAsTheServerPrintsThemAreLeftAlone() {
    assertThat(
            JsonDecimals.in(
                "[0.30000000000000004, 1.7976931348623157e308, 18446744073709551615, -9223372036854775808, 1.5000000000000000]"))
        .isEmpty();
  }
}
