package dev.sluice.store;

import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.value.ValueJson;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes to one sink's rows, in order.
 *
 * @param id rises with each parcel of a sink, and is about the time of its making in milliseconds
 * @param layout what the rows are
 * @param deltas the changes
 */
public record Parcel(long id, Layout layout, List<Delta> deltas) {
  /** Deltas as {@code [[before, after], ...]}, where an image is {@code null} or an array. */
  public static String write(Layout layout, List<Delta> deltas) {
    try (JSONWriter json = ValueJson.writer()) {
      json.startArray();
      for (int i = 0; i < deltas.size(); i++) {
        if (i > 0) {
          json.writeComma();
        }
        json.startArray();
        write(json, deltas.get(i).before(), layout);
        json.writeComma();
        write(json, deltas.get(i).after(), layout);
        json.endArray();
      }
      json.endArray();
      return json.toString();
    }
  }

  public static Parcel read(long id, Layout layout, String text) {
    List<Delta> deltas = new ArrayList<>();
    try (JSONReader json = JSONReader.of(text)) {
      json.nextIfArrayStart();
      while (json.nextIfArrayStart()) {
        deltas.add(new Delta(read(json, layout), read(json, layout)));
        json.nextIfArrayEnd();
        json.nextIfComma();
      }
    }
    return new Parcel(id, layout, deltas);
  }

  private static void write(JSONWriter json, @Nullable Object @Nullable [] image, Layout layout) {
    if (image == null) {
      json.writeNull();
    } else {
      ValueJson.writeArray(json, Arrays.copyOf(image, layout.columns().size()));
    }
  }

  private static @Nullable Object @Nullable [] read(JSONReader json, Layout layout) {
    if (json.nextIfNull()) {
      return null;
    }
    json.nextIfArrayStart();
    @Nullable Object[] image = ValueJson.read(json, layout.columns(), layout.columns().size());
    json.nextIfArrayEnd();
    json.nextIfComma();
    return image;
  }
}
