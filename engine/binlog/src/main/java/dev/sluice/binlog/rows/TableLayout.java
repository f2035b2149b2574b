package dev.sluice.binlog.rows;

import com.google.common.collect.Iterables;
import com.taobao.tddl.dbsync.binlog.LogBuffer;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The column types in a table map. Canal's reader skips no metadata for MariaDB's compressed
 * columns, and so misreads every column after one.
 */
public final class TableLayout {
  private record Fit(TableSchema schema, Optional<List<WireColumn>> columns) {}

  private final byte[] encoded;
  private volatile @Nullable Fit lastFit;

  /** Takes a table map from its column count on. */
  public TableLayout(byte[] encoded) {
    this.encoded = encoded;
  }

  public byte[] encoded() {
    return encoded;
  }

  /** The logged columns, with hidden ones last. Empty if they do not match this schema. */
  @SuppressWarnings("ReferenceEquality") // Comparing schemas would cost more than decoding a row.
  Optional<List<WireColumn>> fit(TableSchema schema) {
    Fit fit = lastFit;
    if (fit == null || fit.schema != schema) {
      fit = new Fit(schema, match(schema));
      lastFit = fit;
    }
    return fit.columns;
  }

  private Optional<List<WireColumn>> match(TableSchema schema) {
    List<WireColumn> columns = decode();
    int hidden = columns.size() - schema.columns().size();
    if (hidden != schema.hiddenColumns() && !endsInRowId(columns, hidden, schema)) {
      return Optional.empty();
    }
    for (int i = 0; i < schema.columns().size(); i++) {
      ColumnType declared = schema.columns().get(i).type();
      if (!columns.get(i).carries(declared)) {
        return Optional.empty();
      }
      if (!declared.equals(ColumnType.UNKNOWN)) {
        columns.set(i, columns.get(i).withScale(declared.scale()));
      }
    }
    return Optional.of(columns);
  }

  /** Alibaba RDS and PolarDB-X give a table without a primary key a hidden BIGINT of their own. */
  private static boolean endsInRowId(List<WireColumn> columns, int hidden, TableSchema schema) {
    return hidden == schema.hiddenColumns() + 1
        && Iterables.getLast(columns).type() == WireType.LONGLONG
        && schema.indexes().stream().noneMatch(Index::primary);
  }

  private List<WireColumn> decode() {
    LogBuffer map = new LogBuffer(encoded, 0, encoded.length);
    byte[] codes = map.getData((int) map.getPackedLong());
    LogBuffer metadata = map.duplicate((int) map.getPackedLong());
    List<WireColumn> columns = new ArrayList<>();
    for (byte code : codes) {
      columns.add(WireColumn.read(WireType.of(Byte.toUnsignedInt(code)), metadata));
    }
    return columns;
  }
}
