package dev.sluice.planning.draft;

import dev.sluice.core.plan.Output;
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
  /** A column of the clean row, as the source or a rule gives it. */
  public record Product(Column column, Output.Origin origin) {}

  public List<Column> key() {
    return carried.subList(0, keySize);
  }

  /** The target's key: the columns that name the shard, if any, and then the source's key. */
  public List<Column> targetKey() {
    Stream<Column> marks =
        shard != null && shard.inKey()
            ? shard.marks().keySet().stream().map(name -> product(name).orElseThrow().column)
            : Stream.empty();
    return Stream.concat(marks, key().stream()).toList();
  }

  public Optional<Product> product(String name) {
    return products.stream()
        .filter(product -> product.column.name().equalsIgnoreCase(name))
        .findFirst();
  }
}
