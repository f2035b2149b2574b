package dev.sluice.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

final class TransactionSizeTest {
  private final TransactionSize size = new TransactionSize();

  private void writeBacklog(int rowsPerSecond) {
    for (int i = 0; i < 20; i++) {
      size.learn(size.rows(), Duration.ofMillis(1_000L * size.rows() / rowsPerSecond));
    }
  }

  @Test
  void followsTheTargetsSpeedDownAndUpAgain() {
    writeBacklog(200_000);
    assertThat(size.rows()).isEqualTo(20_000);
    writeBacklog(300);
    assertThat(size.rows()).isBetween(600, 1_200);
    writeBacklog(200_000);
    assertThat(size.rows()).isEqualTo(20_000);
  }

  @Test
  void aTrickleChangesNothingAndALockWaitIsSoonForgotten() {
    int first = size.rows();
    size.learn(1, Duration.ofMillis(5));
    assertThat(size.rows()).isEqualTo(first);

    size.learn(1, Duration.ofSeconds(50));
    assertThat(size.rows()).isOne();
    writeBacklog(200_000);
    assertThat(size.rows()).isEqualTo(20_000);
  }
}
