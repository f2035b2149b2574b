package dev.sluice.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class PortsTest {
  @Test
  void pairsNeverOverlapAndAreNoneThatTheKernelGivesOut() {
    assertThat(
            IntStream.generate(Ports::reservePair)
                .limit(300)
                .flatMap(port -> IntStream.of(port, port + 1)))
        .doesNotHaveDuplicates()
        .allMatch(port -> port < 32_768);
  }
}
