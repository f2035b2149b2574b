package dev.sluice.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.plan.Counters;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.store.Cells;
import dev.sluice.store.Layout;
import dev.sluice.store.RowKey;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells a layout's rows for HBase: bytes as they are, and all else as UTF-8 text. */
public final class RowFormat {
  private final List<Column> columns;
  private final int[] key;

  public RowFormat(Layout layout) {
    this.columns = layout.columns();
    this.key = layout.key().stream().mapToInt(name -> Column.indexOf(columns, name)).toArray();
  }

  /** Text keeps its stored bytes here, since a trip through Unicode could make two keys one. */
  public RowKey rowKey(@Nullable Object[] row) {
    return RowKey.joining(
        IntStream.of(key).mapToObj(i -> stored(requireNonNull(row[i]), type(i))).toList());
  }

  /** The key's columns are cells too, so a row whose other columns are all NULL exists. */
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

  /** The key of the only row that could have this row key, unless none could. */
  public Optional<Key> key(RowKey rowKey) {
    try {
      return rowKey
          .parts(key.length)
          .map(
              parts ->
                  new Key(
                      IntStream.range(0, key.length)
                          .mapToObj(i -> parse(parts.get(i), type(key[i])))
                          .toArray()));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Text that Java cannot decode without loss stays in its own character set. */
  public static byte[] spell(Object value, ColumnType type) {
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
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    return (value instanceof String text ? text : Values.show(value, type)).getBytes(UTF_8);
  }

  private static Object parse(byte[] part, ColumnType type) {
    String text = new String(part, UTF_8);
    return switch (type.family()) {
      case INTEGER -> Values.integer(new BigInteger(text));
      case DECIMAL -> decimal(text);
      case REAL -> real(text, type);
      case TEMPORAL, PRINTED -> text;
      case TEXT -> Values.text(part, type);
      case BYTES -> part;
    };
  }

  /** An exponent could stand for more digits than memory holds. */
  private static BigDecimal decimal(String text) {
    if (!text.matches("[-.\\d]+")) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text);
  }

  private static double real(String text, ColumnType type) {
    double real = type.sql() == SqlType.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
    if (!Double.isFinite(real)) {
      throw new NumberFormatException();
    }
    return real;
  }
}
