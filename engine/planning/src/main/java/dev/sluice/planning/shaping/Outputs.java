package dev.sluice.planning.shaping;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.TargetColumns;
import dev.sluice.planning.draft.Draft;
import dev.sluice.store.Stores;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lists the target columns that a plan writes: the key, the rest of the row, and then the blanks.
 */
public final class Outputs {
  private Outputs() {}

  public static List<Output> of(
      TableEntry entry, Draft draft, TargetChange change, TargetColumns types) {
    TableSchema target = change.result();
    Stream<Output> produced =
        Stream.concat(
                Column.names(draft.storedKey()).stream(),
                draft.products().stream().map(product -> product.column().name()))
            .distinct()
            .map(name -> produced(draft.product(name).orElseThrow(), target, types));
    Stream<Output> blank =
        blanked(entry, draft, change).stream()
            .flatMap(name -> Column.find(target.columns(), name).stream())
            .distinct()
            .map(stored -> new Output(Output.Origin.BLANK, stored.type(), stored));
    return Stream.concat(produced, blank).filter(output -> !output.stored().generated()).toList();
  }

  private static Output produced(Draft.Product product, TableSchema target, TargetColumns types) {
    ColumnType type = product.column().type();
    Column stored = Column.find(target.columns(), product.column().name()).orElseThrow();
    return new Output(
        product.origin(),
        type,
        carrying(
            new Column(
                stored.name(),
                types.formOf(stored.type(), NewTarget.storable(product.column()).type()),
                stored.nullable(),
                stored.fill()),
            type),
        product.source().equalsIgnoreCase(stored.name()) ? null : product.source(),
        product.mask());
  }

  /**
   * For a store whose rows are written whole, every column that the rules do not give is cleared.
   */
  private static List<String> blanked(TableEntry entry, Draft draft, TargetChange change) {
    return Stores.holdsRows(entry.sink())
        ? Column.names(change.result().columns()).stream()
            .filter(name -> draft.product(name).isEmpty())
            .toList()
        : Stream.concat(entry.rules().omit().stream(), change.emptied().stream())
            .filter(name -> draft.product(name).isEmpty())
            .toList();
  }

  /** Text is sent and read back in the character set that it is produced in. */
  private static Column carrying(Column stored, ColumnType produced) {
    ColumnType type = stored.type();
    if (type.family() != Family.TEXT) {
      return stored;
    }
    String collation = produced.family() == Family.TEXT ? produced.collation() : "utf8mb4_bin";
    return new Column(
        stored.name(),
        new ColumnType(
            type.sql(), type.declaration(), type.length(), 0, false, collation, List.of()),
        stored.nullable(),
        stored.fill());
  }
}
