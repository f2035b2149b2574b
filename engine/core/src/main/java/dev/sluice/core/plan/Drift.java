package dev.sluice.core.plan;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The harmless statements that the binlog has shown since a plan was made, in order. */
public record Drift(List<Logged> statements) {
  public static final Drift NONE = new Drift(List.of());

  /** One statement, on the plan's source table or on one of its parents. */
  public record Logged(TableName table, BinlogPosition at, Alteration alteration) {}

  /** After a crash the last statement may be read again. */
  public Drift and(Logged next) {
    return statements.contains(next)
        ? this
        : new Drift(Stream.concat(statements.stream(), Stream.of(next)).toList());
  }

  /** What is left once a plan has taken in an earlier state of this drift. */
  public Drift beyond(Drift earlier) {
    return new Drift(
        statements.stream().filter(each -> !earlier.statements.contains(each)).toList());
  }

  boolean touches(TableName table) {
    return statements.stream().anyMatch(each -> each.table.equals(table));
  }

  List<Alteration.Step> steps(TableName table) {
    return statements.stream()
        .filter(each -> each.table.equals(table))
        .flatMap(each -> each.alteration.steps().stream())
        .toList();
  }

  /**
   * A table's columns as the binlog has them now. Those that were added or modified have {@link
   * ColumnType#UNKNOWN}. Empty if the statements do not fit the table.
   */
  public Optional<TableSchema> layout(TableName table, TableSchema planned) {
    List<Column> columns = new ArrayList<>(planned.columns());
    for (Alteration.Step step : steps(table)) {
      int place = Column.indexOf(columns, step.column());
      boolean adds =
          step.kind() == Alteration.Kind.ADD_EMPTY || step.kind() == Alteration.Kind.ADD_FILLED;
      if (adds != place < 0) {
        return Optional.empty();
      }
      if (adds) {
        place = columns.size();
      } else {
        columns.remove(place);
      }
      String after = step.after();
      if (after != null) {
        place = Column.indexOf(columns, after) + 1;
        if (place == 0 && !after.isEmpty()) {
          return Optional.empty();
        }
      }
      if (step.kind() != Alteration.Kind.DROP) {
        columns.add(place, new Column(step.column(), ColumnType.UNKNOWN, true));
      }
    }
    return Optional.of(planned.reshaped(columns, planned.indexes()));
  }
}
