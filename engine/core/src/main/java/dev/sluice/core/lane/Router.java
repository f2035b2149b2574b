package dev.sluice.core.lane;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import org.jspecify.annotations.Nullable;

/** Chooses a lane for each of a table's keys. Changes that could meet in the target share one. */
public final class Router {
  /** Neighbouring numbers share a lane, so that two writers seldom work on one index page. */
  private static final int BLOCK_BITS = 12;

  private final int lanes;
  private final int home;
  private final int keySize;
  private final boolean spread;

  public Router(Plan plan, int lanes) {
    this.lanes = lanes;
    this.home = Math.floorMod(plan.target().name().toString().hashCode(), lanes);
    this.keySize = plan.keySize();
    this.spread =
        plan.sink() == null
            && !plan.keyless()
            && plan.keysCompareExactly()
            && !plan.targetHasSecondUniqueKey();
  }

  /** The lane of a key, or of a row that starts with one. */
  public int lane(@Nullable Object[] row) {
    if (!spread) {
      return home;
    }
    long hash =
        keySize == 1 && row[0] instanceof Long id
            ? id >> BLOCK_BITS
            : Key.of(row, keySize).hashCode();
    return Math.floorMod(home + ((hash * 0x9E3779B97F4A7C15L) >>> 33), lanes);
  }

  /** The lane for what concerns the table as a whole. */
  public int home() {
    return home;
  }

  /** The lane of a JSON topic's partition, whose messages must stay in order. */
  public int laneOfPartition(int partition) {
    return spread ? (home + partition) % lanes : home;
  }
}
