package dev.sluice.bridge.sequence;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.KeyedRows;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the sequencer asks of the source server, besides its binlog. One thread at a time uses it.
 */
public interface Source {
  /** Reads a plan's carried columns. */
  KeyedRows rows(Plan plan);

  /**
   * Returns once a read sees every transaction up to this place, these XA transactions included.
   */
  void awaitVisible(BinlogPosition at, @Nullable String gtids, Set<String> xids)
      throws InterruptedException;

  /**
   * Holds off DDL on the plan's table until {@link #release}.
   *
   * @return whether the table is as the plan has it
   */
  boolean hold(Plan plan);

  /** Ends a hold, if there is one. */
  void release();

  /** The transactions that it has applied. */
  String gtids();
}
