package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONException;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import com.google.common.primitives.Booleans;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.ValueJson;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A layout's rows as JSON objects. Each cell is the JSON of one member, spelt so that it is the
 * same after it has been parsed and written again.
 */
public final class JsonCells {
  /** The most digits that a DECIMAL has after its point. */
  private static final int MOST_SCALE = 38;

  private final List<Column> columns;
  private final boolean[] json;

  public JsonCells(Layout layout) {
    this.columns = layout.given();
    this.json = Booleans.toArray(columns.stream().map(layout::holdsJson).toList());
  }

  public Cells cells(@Nullable Object[] row) {
    Map<String, byte[]> cells = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Object value = row[i];
      cells.put(
          columns.get(i).name(),
          spell(value == null ? null : member(value, columns.get(i).type(), json[i])));
    }
    return new Cells(cells);
  }

  /** The cells of a value that {@link #parse} gave. */
  public static Cells cellsOf(@Nullable Object document) {
    if (!(document instanceof JSONObject members) || members.isEmpty()) {
      return Cells.UNREADABLE;
    }
    Map<String, byte[]> cells = new LinkedHashMap<>();
    members.forEach((name, value) -> cells.put(name, spell(value)));
    return new Cells(cells);
  }

  /** One line of UTF-8, without its end. */
  public static byte[] document(Cells cells) {
    try (JSONWriter out = ValueJson.writer()) {
      out.startObject();
      cells
          .values()
          .forEach(
              (name, value) -> {
                out.writeName(name);
                out.writeColon();
                out.writeRaw(value);
              });
      out.endObject();
      return out.getBytes();
    }
  }

  /** Keeps every digit of a number. Text that is no JSON is returned as it is. */
  public static @Nullable Object parse(String text) {
    // The parser would take these for null and for a string.
    if (text.isBlank() || text.strip().startsWith("'")) {
      return text;
    }
    try {
      return JSON.parse(
          text,
          JSONReader.Feature.DisableReferenceDetect,
          JSONReader.Feature.UseBigDecimalForDoubles);
    } catch (JSONException | IndexOutOfBoundsException | NumberFormatException e) {
      return text;
    }
  }

  private static @Nullable Object member(Object value, ColumnType type, boolean holdsJson) {
    return switch (type.family()) {
      case INTEGER, DECIMAL -> value;
      case REAL -> new BigDecimal(Texts.of(value, type));
      case TEMPORAL ->
          Texts.of(value, type).replace(' ', 'T') + (type.sql() == SqlType.TIMESTAMP ? "Z" : "");
      case BYTES -> Base64.getEncoder().encodeToString((byte[]) value);
      case TEXT, PRINTED -> holdsJson ? parse(Texts.of(value, type)) : Texts.of(value, type);
    };
  }

  private static byte[] spell(@Nullable Object member) {
    if (member instanceof BigDecimal number
        && number.scale() >= 0
        && number.scale() <= MOST_SCALE) {
      return number.toPlainString().getBytes(UTF_8);
    }
    return member == null || member instanceof Number
        ? String.valueOf(member).getBytes(UTF_8)
        : JSON.toJSONBytes(
            member, JSONWriter.Feature.WriteMapNullValue, JSONWriter.Feature.LargeObject);
  }
}
