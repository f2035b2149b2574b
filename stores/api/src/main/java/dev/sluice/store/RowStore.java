package dev.sluice.store;

import dev.sluice.core.problem.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An open connection to a store that holds rows. A missing table reads as empty. Every failure is a
 * {@link Refusal}, and comes soon. Not thread-safe.
 */
public interface RowStore extends AutoCloseable {

  /**
   * A row's whole state. The write with the highest stamp wins, in whatever order writes come, and
   * however often.
   */
  record Write(RowKey key, Cells cells, long stamp) {}

  /** Creates the table if it is missing. */
  void write(String table, Collection<Write> writes);

  /** Those of these rows that exist. */
  Map<RowKey, Cells> read(String table, Collection<RowKey> keys);

  /** The next keys in the store's order. */
  List<RowKey> keysAfter(String table, @Nullable RowKey after, int limit);

  /**
   * Those of these rows that were written or deleted with a stamp above {@code after} and no higher
   * than {@code upTo}.
   */
  Set<RowKey> writtenBetween(String table, Collection<RowKey> keys, long after, long upTo);

  @Override
  void close();
}
