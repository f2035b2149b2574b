package dev.sluice.bridge.canaltopic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class SkipsTest {
  @Test
  void aFloodIsCountedInFewLines() {
    List<String> lines = new ArrayList<>();
    Skips skips = new Skips(lines::add);
    for (int second = 0; second < 20; second++) {
      if (second < 4) {
        skips.add("Fault " + second + ".");
      }
      skips.report(TimeUnit.SECONDS.toNanos(second));
    }
    assertThat(lines)
        .containsExactly(
            "Fault 0. Sluice goes on, and reconciles every table.",
            "Fault 3. Sluice goes on, and reconciles every table. It skipped 2 more before this.");
  }
}
