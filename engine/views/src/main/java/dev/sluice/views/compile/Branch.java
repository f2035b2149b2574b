package dev.sluice.views.compile;

import com.google.common.collect.Streams;
import dev.sluice.views.bind.Block;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.syntax.Query;
import java.util.Map;
import java.util.Optional;

/**
 * A SELECT that only joins and filters, and so fills a stage row by row.
 *
 * @param equivalents for some items, a column that they always equal under their collation
 * @param followsGroups whether it reads totals, whose group may have changed though they have not
 */
record Branch(Block block, Links links, Map<Integer, Ref> equivalents, boolean followsGroups) {
  static Branch of(Block block) {
    return new Branch(block, new Links(block), Map.of(), false);
  }

  /** The column that an item shows. */
  Optional<Ref> column(int item) {
    return Optional.ofNullable(equivalents.get(item))
        .or(() -> Ref.of(block.items().get(item).value()));
  }

  boolean neverNull(int item) {
    return column(item)
        .filter(ref -> !ref.field().nullable() && links.top().inner().contains(ref.source()))
        .isPresent();
  }

  /** With its columns named by their positions. */
  String sql() {
    return Printer.MARKED.select(
        block.withItems(
            Streams.mapWithIndex(
                    block.items().stream(), (item, i) -> new Query.Item(item.value(), "c" + i))
                .toList()),
        true);
  }
}
