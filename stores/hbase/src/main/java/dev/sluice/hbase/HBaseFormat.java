package dev.sluice.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.plan.Counters;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.store.Cells;
import dev.sluice.store.Layout;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowKey;
import dev.sluice.store.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells a layout's rows for HBase: bytes as they are, and all else as UTF-8 text. */
final class HBaseFormat implements RowFormat {
  private final List<Column> columns;
  private final int[] key;

  HBaseFormat(Layout layout) {
    this.columns = layout.columns();
    this.key = layout.keyPositions();
  }

  /** Text keeps its stored bytes here, since a trip through Unicode could make two keys one. */
  @Override
  public RowKey rowKey(@Nullable Object[] row) {
    return RowKey.joining(
        IntStream.of(key).mapToObj(i -> stored(requireNonNull(row[i]), type(i))).toList());
  }

  /** The key's columns are cells too, so a row whose other columns are all NULL exists. */
  @Override
  public Cells cells(@Nullable Object[] row) {
    Map<String, byte[]> cells = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Object value = row[i];
      if (value != null && !Counters.isCounter(columns.get(i).name())) {
        cells.put(columns.get(i).name(), spell(value, type(i)));
      }
    }
    return new Cells(cells);
  }

  @Override
  public Optional<Key> key(RowKey rowKey) {
    return rowKey
        .parts(key.length)
        .map(
            parts ->
                IntStream.range(0, key.length)
                    .boxed()
                    .flatMap(i -> parse(parts.get(i), type(key[i])).stream())
                    .toArray())
        .filter(values -> values.length == key.length)
        .map(Key::new);
  }

  /** Text that Java cannot decode without loss stays in its own character set. */
  static byte[] spell(Object value, ColumnType type) {
    return value instanceof byte[] bytes
        ? Values.decode(bytes, type)
            .filter(text -> text.indexOf(0xFFFD) < 0)
            .map(text -> text.getBytes(UTF_8))
            .orElse(bytes)
        : stored(value, type);
  }

  private ColumnType type(int position) {
    return columns.get(position).type();
  }

  private static byte[] stored(Object value, ColumnType type) {
    return value instanceof byte[] bytes ? bytes : Texts.of(value, type).getBytes(UTF_8);
  }

  private static Optional<Object> parse(byte[] part, ColumnType type) {
    return switch (type.family()) {
      case TEXT -> Optional.of(Values.text(part, type));
      case BYTES -> Optional.of(part);
      default -> Texts.parse(new String(part, UTF_8), type);
    };
  }
}
