package dev.sluice.core.value;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.core.format.FactTables;
import dev.sluice.core.schema.ColumnType;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts a text column's stored bytes to Unicode and back, exactly as the source does. It is for
 * a target that has no other character set.
 */
public final class UnicodeText {
  private static final Map<String, String> STANDARD =
      Map.of("ucs2", "UTF-16BE", "utf16", "UTF-16BE", "utf16le", "UTF-16LE", "utf32", "UTF-32BE");
  private static final Cache<String, CodeTable> TABLES =
      CacheBuilder.newBuilder().softValues().build();

  private final @Nullable Charset standard;
  private final @Nullable CodeTable table;

  /** Takes a plan's facts. */
  public UnicodeText(ColumnType type, Map<String, String> facts) {
    String name = STANDARD.get(type.charset());
    String packed = type.storesUtf8() ? null : facts.get(CodeTable.FACT + type.charset());
    standard = name == null ? null : Charset.forName(name);
    table =
        packed == null
            ? null
            : TABLES
                .asMap()
                .computeIfAbsent(packed, any -> new CodeTable(FactTables.unpack(packed)));
  }

  /** Empty where no text converts back to the same bytes. */
  public Optional<String> decode(byte[] stored) {
    if (standard != null) {
      return Optional.of(new String(stored, standard))
          .filter(text -> Arrays.equals(text.getBytes(standard), stored));
    }
    return table == null ? Optional.empty() : table.decode(stored);
  }

  /** The form that {@link Values#text} gives it. Text that the character set lacks stays text. */
  public Object value(String text) {
    if (standard != null) {
      return text.getBytes(standard);
    }
    return table != null && text.chars().allMatch(table::holds) ? table.encode(text) : text;
  }
}
