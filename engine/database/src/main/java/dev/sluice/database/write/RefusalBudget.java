package dev.sluice.database.write;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.value.Key;

/**
 * Bounds the refused rows in one transaction. Each costs several statements, during which the lane
 * writes no other table.
 */
public final class RefusalBudget {
  /** The rows that the server may refuse. */
  public static final int REFUSALS = 100;

  /** The rows that the rules may reject. They cost only an entry each. */
  private static final int REJECTS = 2_000;

  /** Ends a write at the row that is one too many. */
  static final class Spent extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Key key;

    Spent(Key key) {
      super(null, null, false, false);
      this.key = key;
    }
  }

  private int left;

  private RefusalBudget(int refusals) {
    this.left = refusals;
  }

  static RefusalBudget unlimited() {
    return new RefusalBudget(Integer.MAX_VALUE);
  }

  /** Also defers the batch's rows after too many rejects. */
  static RefusalBudget of(TableBatch batch) {
    if (!batch.canDeferRows()) {
      return unlimited();
    }
    int rows = 0;
    int rejects = 0;
    for (Outcome outcome : batch.outcomes()) {
      if (outcome instanceof Outcome.Rejected && ++rejects > REJECTS) {
        break;
      }
      rows++;
    }
    if (rejects > REJECTS) {
      batch.deferAfter(rows);
    }
    return new RefusalBudget(REFUSALS);
  }

  void spend(Key refused) {
    if (--left < 0) {
      throw new Spent(refused);
    }
  }
}
