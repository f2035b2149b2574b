package dev.sluice.core.plan;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The order in which the source's own index has a plan's keys. Reading in any other order would
 * sort the rest of the table for each chunk.
 *
 * @param index that index's name
 * @param parts every key column: first the index's, in its order
 * @param indexed how many of the parts are the index's
 * @param prefixed whether it holds only the start of some value, and so cannot sort
 */
public record KeyOrder(String index, List<Part> parts, int indexed, boolean prefixed) {
  /** A column's position in the key, and its direction. */
  public record Part(int position, boolean descending) {}

  /** The key's columns as they stand, each upward. */
  public static KeyOrder plain(int keySize) {
    return new KeyOrder(
        "", IntStream.range(0, keySize).mapToObj(i -> new Part(i, false)).toList(), keySize, false);
  }

  public static KeyOrder of(Plan plan) {
    List<Column> key = plan.keyColumns();
    Index index =
        plan.source().keys().stream()
            .filter(
                candidate ->
                    candidate.columns().stream().allMatch(name -> Column.indexOf(key, name) >= 0))
            .min(Comparator.comparing(candidate -> !candidate.columns().equals(Column.names(key))))
            .orElse(null);
    if (index == null) {
      return plain(key.size());
    }
    List<String> descending = Objects.requireNonNullElse(index.descending(), List.of());
    return new KeyOrder(
        index.name(),
        Stream.concat(index.columns().stream(), Column.names(key).stream())
            .map(name -> Column.indexOf(key, name))
            .distinct()
            .map(position -> new Part(position, descending.contains(key.get(position).name())))
            .toList(),
        index.parts().size(),
        index.parts().stream().anyMatch(part -> part.prefix() > 0));
  }

  public boolean isPlain() {
    return parts.equals(plain(parts.size()).parts);
  }
}
