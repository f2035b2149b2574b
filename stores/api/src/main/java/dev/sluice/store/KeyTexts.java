package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A layout's keys as the {@link Texts} of their columns. */
public final class KeyTexts {
  private final List<Column> columns;
  private final int[] positions;

  public KeyTexts(Layout layout) {
    this.columns = layout.columns();
    this.positions = layout.keyPositions();
  }

  public List<String> of(@Nullable Object[] row) {
    List<String> texts = new ArrayList<>(positions.length);
    for (int position : positions) {
      texts.add(Texts.of(requireNonNull(row[position]), columns.get(position).type()));
    }
    return texts;
  }

  /** Takes one text for each of the key's columns. */
  public Optional<Key> parse(List<String> texts) {
    Object[] values =
        IntStream.range(0, positions.length)
            .boxed()
            .flatMap(i -> Texts.parse(texts.get(i), columns.get(positions[i]).type()).stream())
            .toArray();
    return values.length == positions.length ? Optional.of(new Key(values)) : Optional.empty();
  }
}
