package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.value.Key;
import dev.sluice.store.Cells;
import dev.sluice.store.JsonCells;
import dev.sluice.store.KeyTexts;
import dev.sluice.store.Layout;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowKey;
import dev.sluice.store.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells each row as the fields of a hash, or as the members of a JSON object. */
final class RedisFormat implements RowFormat {
  private final KeyPattern pattern;
  private final KeyTexts keys;
  private final List<Column> columns;
  private final @Nullable JsonCells json;

  /** For each column of the pattern, its position in the key. */
  private final int[] order;

  RedisFormat(Layout layout) {
    this.pattern = KeyPattern.of(layout.sink().name());
    this.keys = new KeyTexts(layout);
    this.columns = layout.given();
    this.json = RedisOptions.of(layout.sink()).json() ? new JsonCells(layout) : null;
    this.order =
        pattern.columns().stream()
            .mapToInt(name -> Iterables.indexOf(layout.key(), name::equalsIgnoreCase))
            .toArray();
  }

  @Override
  public RowKey rowKey(@Nullable Object[] row) {
    List<String> texts = keys.of(row);
    return RowKey.ofText(pattern.key(i -> texts.get(order[i])));
  }

  @Override
  public Optional<Key> key(RowKey rowKey) {
    return pattern
        .values(rowKey.text())
        .filter(any -> Utf8.isWellFormed(rowKey.bytes()))
        .flatMap(
            values ->
                keys.parse(
                    IntStream.range(0, order.length)
                        .mapToObj(position -> values.get(Ints.indexOf(order, position)))
                        .toList()));
  }

  /** A hash has no field for a NULL. It has the key's columns, so it is never empty. */
  @Override
  public Cells cells(@Nullable Object[] row) {
    if (json != null) {
      return json.cells(row);
    }
    Map<String, byte[]> fields = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Object value = row[i];
      if (value != null) {
        fields.put(
            column.name(),
            column.type().family() == Family.BYTES
                ? (byte[]) value
                : Texts.of(value, column.type()).getBytes(UTF_8));
      }
    }
    return new Cells(fields);
  }
}
