package dev.sluice.proof.compare;

import dev.sluice.database.TableReader;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One read of a whole table, with rests on the way. */
public record PacedScan(TableReader table, Pace pace) {
  private static final int ROWS_AT_ONCE = 10_000;

  /** Takes each row. */
  public interface Taker {
    void take(@Nullable Object[] row) throws InterruptedException;
  }

  /** Returns the number of rows, and tells it now and then before. */
  public long run(Taker taker, LongConsumer progress) throws InterruptedException {
    long[] rows = {0};
    long[] restedAtNanos = {System.nanoTime()};
    int portion = Math.min(ROWS_AT_ONCE, pace.rowsAtOnce());
    try {
      table.scan(
          Long.MAX_VALUE,
          row -> {
            try {
              taker.take(row);
              if (++rows[0] % portion == 0) {
                progress.accept(rows[0]);
                pace.rest(portion, 0, System.nanoTime() - restedAtNanos[0]);
                restedAtNanos[0] = System.nanoTime();
              }
            } catch (InterruptedException e) {
              throw new CancellationException();
            }
          });
    } catch (CancellationException e) {
      throw new InterruptedException();
    }
    return rows[0];
  }
}
