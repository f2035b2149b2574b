package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code bin/simulate 1 SEED} plays one run again. */
class SimulationTest {
  private static final long FIRST = Long.getLong("sluice.seed", 1);
  private static final int SEEDS = Integer.getInteger("sluice.seeds", 2_000);

  @Test
  void theTargetEndsRightAndNothingHiddenIsEverWritten() {
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      try {
        new World(seed).run();
      } catch (AssertionError | RuntimeException | InterruptedException e) {
        throw new AssertionError("Seed " + seed + " fails: " + e.getMessage(), e);
      }
    }
  }

  /**
   * A crash between a new plan and its commit does cost a reconcile, and so does a column that
   * comes as another goes.
   */
  @Test
  void harmlessDdlCascadesPausesAndLocksSeldomCostAReconcile() throws InterruptedException {
    int gentle = 0;
    int reconciled = 0;
    for (long seed = 1; seed <= 500; seed++) {
      World world = new World(seed);
      world.run();
      if (world.wasGentle()) {
        gentle++;
        reconciled += world.reconciles > 0 ? 1 : 0;
      }
    }

    assertThat(gentle).isGreaterThan(20);
    assertThat(reconciled).isLessThan(gentle / 3);
  }

  @Test
  void aSeedAlwaysGivesTheSameRun() throws InterruptedException {
    for (long seed = 1; seed <= 50; seed++) {
      assertThat(new World(seed).run()).hasSizeGreaterThan(100).isEqualTo(new World(seed).run());
    }
  }
}
