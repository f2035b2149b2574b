package dev.sluice.core.plan;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;

/** The columns {@code _database} and {@code _table}, which rules can read of every source. */
public final class Provenance {
  public static final Column DATABASE = column("_database");
  public static final Column TABLE = column("_table");

  private Provenance() {}

  /** A table's own columns, and then those of the two whose names it leaves free. */
  public static List<Column> readable(TableSchema source) {
    return Stream.concat(
            source.columns().stream(),
            Stream.of(DATABASE, TABLE)
                .filter(column -> Column.indexOf(source.columns(), column.name()) < 0))
        .toList();
  }

  public static String value(Column column, TableName table) {
    return column.equals(DATABASE) ? table.database() : table.table();
  }

  private static Column column(String name) {
    return new Column(name, ColumnType.text(64, "utf8mb4_bin"), false);
  }
}
