package dev.sluice.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OptimizerTest {
  @Test
  void theJvmTakesTheDirectives() throws Exception {
    assertThat(Optimizer.addDirectives().strip()).isEqualTo("2 compiler directives added");
  }
}
