package dev.sluice.planning.shaping;

import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Ddl;
import dev.sluice.database.Session;
import dev.sluice.database.TargetColumns;
import dev.sluice.planning.draft.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A missing target: the same types and key, other indexes made non-unique, no foreign keys. */
public final class NewTarget {
  private NewTarget() {}

  static TargetChange create(Draft draft, TableName name, String comment, Session target) {
    List<Column> columns = columns(draft);
    List<Index> indexes = new ArrayList<>();
    indexes.add(primaryKey(draft));
    for (Index index : draft.source().indexes()) {
      List<Index.Part> parts =
          index.parts().stream().flatMap(part -> stored(part, draft).stream()).toList();
      if (index.ordered()
          && parts.size() == index.parts().size()
          && !parts.equals(indexes.get(0).parts())) {
        indexes.add(
            new Index(index.primary() ? "source_primary" : index.name(), false, true, parts));
      }
    }
    columns.stream().filter(NewTarget::isLookedUp).forEach(column -> indexes.add(index(column)));
    TableSchema table = new TableSchema(name, columns, indexes, 0, false, true, "");
    Ddl ddl = target.dialect().ddl(target);
    List<String> statements = new ArrayList<>();
    if (!target.server().hasDatabase(name.database())) {
      statements.add(ddl.createDatabase(name.database()));
    }
    statements.add(ddl.create(table, comment));
    return new TargetChange(
        statements,
        table.reshaped(
            columns.stream().map(column -> declared(column, target.dialect().columns())).toList(),
            indexes));
  }

  /** The column that a target gets for a product. */
  static Column declared(Column product, TargetColumns types) {
    Column column = storable(product);
    return new Column(
        column.name(), types.typeFor(column.type()), column.nullable(), column.fill());
  }

  static Index primaryKey(Draft draft) {
    return new Index(
        "PRIMARY",
        true,
        true,
        draft.targetKey().stream().map(column -> keyPart(column, draft)).toList());
  }

  /** The table that the rows would make, where none is kept. */
  public static TargetChange imagine(Draft draft, TableName name) {
    return new TargetChange(
        List.of(), new TableSchema(name, columns(draft), List.of(), 0, false, true, ""));
  }

  private static List<Column> columns(Draft draft) {
    return draft.products().stream().map(product -> storable(product.column())).toList();
  }

  /**
   * Labels that the server cannot print cannot be declared again, so such a column becomes text. So
   * does a counter's value, which is a row key.
   */
  static Column storable(Column column) {
    if (Counters.isCounter(column.name())) {
      return new Column(column.name(), Counters.TYPE, true);
    }
    ColumnType type = column.type();
    return type.labels().stream().anyMatch(type::garbles)
        ? new Column(
            column.name(),
            ColumnType.text(String.join(",", type.labels()).length(), "utf8mb4_bin"),
            column.nullable())
        : column;
  }

  /** Whether Sluice itself finds rows by this column, which is no part of the key. */
  static boolean isLookedUp(Column column) {
    return column.name().equals(Shard.COLUMN) || Counters.isCounter(column.name());
  }

  static Index index(Column column) {
    return new Index(column.name(), false, true, List.of(new Index.Part(column.name(), 0)));
  }

  private static Index.Part keyPart(Column column, Draft draft) {
    String source = draft.product(column.name()).orElseThrow().source();
    return new Index.Part(
        column.name(),
        draft.keyIndex().parts().stream()
            .filter(part -> part.column().equals(source))
            .mapToInt(Index.Part::prefix)
            .findFirst()
            .orElse(0));
  }

  /**
   * An index is kept where its columns are short masks, or no larger than they are in the source.
   */
  private static Optional<Index.Part> stored(Index.Part part, Draft draft) {
    ColumnType original = Column.find(draft.source().columns(), part.column()).orElseThrow().type();
    return draft
        .productOf(part.column())
        .filter(
            product -> {
              ColumnType type = storable(product.column()).type();
              long longest =
                  product.mask() != null
                      ? Math.max(64, Math.min(original.length(), 255))
                      : type.sql() == original.sql() ? Math.min(original.length(), 255) : -1;
              return type.equals(original) || (part.prefix() == 0 && type.length() <= longest);
            })
        .map(product -> new Index.Part(product.column().name(), part.prefix()));
  }
}
