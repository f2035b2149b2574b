package dev.sluice.database.write;

import dev.sluice.core.lane.Mark;
import java.util.List;

/** One lane's end in the target. After any exception it must be closed and opened again. */
public interface LaneTarget extends AutoCloseable {
  /** The last record that was applied. */
  Mark checkpoint();

  /** Tells {@code status} of a passing fault. The next applied batch clears it. */
  void noteError(String error);

  /**
   * Applies the batches and moves the checkpoint, all or nothing.
   *
   * @return false, with nothing changed, if the checkpoint is no longer at {@code from}
   */
  boolean apply(Mark from, Mark to, List<TableBatch> batches);

  @Override
  void close();
}
