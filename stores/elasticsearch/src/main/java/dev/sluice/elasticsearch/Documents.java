package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.sluice.core.value.Key;
import dev.sluice.store.Cells;
import dev.sluice.store.JsonCells;
import dev.sluice.store.KeyTexts;
import dev.sluice.store.Layout;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells each row as a document, whose id is its key. */
final class Documents implements RowFormat {
  static final int MOST_ID_BYTES = 512;

  private final KeyTexts keys;
  private final int keySize;
  private final JsonCells json;

  Documents(Layout layout) {
    this.keys = new KeyTexts(layout);
    this.keySize = layout.key().size();
    this.json = new JsonCells(layout);
  }

  @Override
  public RowKey rowKey(@Nullable Object[] row) {
    return RowKey.joining(Lists.transform(keys.of(row), text -> text.getBytes(UTF_8)));
  }

  @Override
  public Optional<Key> key(RowKey rowKey) {
    return rowKey
        .parts(keySize)
        .flatMap(parts -> keys.parse(Lists.transform(parts, part -> new String(part, UTF_8))));
  }

  @Override
  public Cells cells(@Nullable Object[] row) {
    return json.cells(row);
  }
}
