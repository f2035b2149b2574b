package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source's half of a plan.
 *
 * @param source the source table
 * @param keySize how many of the first carried columns are the key
 * @param keyIndex the unique index that makes it one
 * @param carried the source columns that travel
 * @param products the clean row's columns, in the order of a new target
 * @param shard absent unless other tables share the target
 * @param parents the tables whose changes cascade into this one
 * @param facts what the rules learnt from the server
 */
public record Draft(
    TableSchema source,
    int keySize,
    Index keyIndex,
    List<Column> carried,
    List<Product> products,
    @Nullable Shard shard,
    List<Parent> parents,
    Map<String, String> facts) {
  /**
   * A column of the clean row.
   *
   * @param column as the target is to have it
   * @param source its name in the source and in the rules
   */
  public record Product(Column column, Output.Origin origin, String source, @Nullable Mask mask) {}

  public List<Column> key() {
    return carried.subList(0, keySize);
  }

  /** The columns that hold the source's key in the target, or that take its place there. */
  public List<Column> storedKey() {
    return keySize > 0
        ? key().stream().map(column -> productOf(column.name()).orElseThrow().column).toList()
        : products.stream()
            .filter(product -> product.origin == Output.Origin.OWN)
            .map(Product::column)
            .filter(OwnColumns.KEY::contains)
            .toList();
  }

  /** The target's key: the columns that name the shard, if any, and then the source's key. */
  public List<Column> targetKey() {
    Stream<Column> marks =
        shard != null && shard.inKey()
            ? shard.marks().keySet().stream().map(name -> product(name).orElseThrow().column)
            : Stream.empty();
    return Stream.concat(marks, storedKey().stream()).toList();
  }

  /** By its name in the source. */
  public Optional<Product> productOf(String source) {
    return products.stream().filter(product -> product.source.equalsIgnoreCase(source)).findFirst();
  }

  /** Whether the rules leave out a column of the target, as opposed to never having given it. */
  public boolean omits(String column, RuleSet rules) {
    return rules.omit().stream().anyMatch(column::equalsIgnoreCase)
        || (Column.indexOf(source.columns(), column) >= 0 && rules.omits(column));
  }

  /** By its name in the target. */
  public Optional<Product> product(String name) {
    return products.stream()
        .filter(product -> product.column.name().equalsIgnoreCase(name))
        .findFirst();
  }
}
