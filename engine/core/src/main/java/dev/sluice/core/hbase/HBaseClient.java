package dev.sluice.core.hbase;

import dev.sluice.core.pipeline.HBaseAccess;
import dev.sluice.core.pipeline.RowKey;
import dev.sluice.core.problem.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One column family in the tables of an HBase. A missing table or family reads as empty. Every
 * failure is a {@link Refusal}, and comes soon. Not thread-safe.
 */
public interface HBaseClient extends AutoCloseable {
  /** Found by {@code ServiceLoader}. */
  interface Connector {
    /** The access has no variables left. */
    HBaseClient connect(HBaseAccess access, String family);
  }

  /**
   * A row's whole state. Its cells get the stamp as their timestamp, and all older ones are
   * deleted, so the highest stamp wins in whatever order writes come, and however often.
   */
  record Write(RowKey key, Cells cells, long stamp) {}

  /** Creates the table and the family if they are missing. */
  void write(String table, Collection<Write> writes);

  /** Those of these rows that exist. */
  Map<RowKey, Cells> read(String table, Collection<RowKey> keys);

  /** The next keys in HBase's order. */
  List<RowKey> keysAfter(String table, @Nullable RowKey after, int limit);

  /** Those of these rows that were written or deleted under a stamp above one and up to another. */
  Set<RowKey> writtenBetween(String table, Collection<RowKey> keys, long after, long upTo);

  @Override
  void close();
}
