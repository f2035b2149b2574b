package dev.sluice.core.schema;

import java.util.List;

/**
 * A table as the database declares it at one moment.
 *
 * @param name its name
 * @param columns in binlog order, invisible and generated ones included
 * @param indexes the primary key first
 * @param hiddenColumns how many more columns end each binlog row, for hashed indexes and system
 *     versioning
 * @param versioned whether MariaDB keeps history rows in it, which also reach the binlog
 * @param transactional whether its engine can roll back
 * @param created when the table was made, which tells it from another one under the same name
 */
public record TableSchema(
    TableName name,
    List<Column> columns,
    List<Index> indexes,
    int hiddenColumns,
    boolean versioned,
    boolean transactional,
    String created) {
  /** The indexes that can find a row's copy: unique, ordered, and on NOT NULL columns. */
  public List<Index> keys() {
    return indexes.stream()
        .filter(index -> index.unique() && index.ordered())
        .filter(
            index ->
                index.columns().stream()
                    .allMatch(
                        part ->
                            Column.find(columns, part)
                                .filter(column -> !column.nullable())
                                .isPresent()))
        .toList();
  }

  public TableSchema reshaped(List<Column> newColumns, List<Index> newIndexes) {
    return new TableSchema(
        name, newColumns, newIndexes, hiddenColumns, versioned, transactional, created);
  }
}
