package dev.sluice.core.pipeline;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import com.alibaba.fastjson2.annotation.JSONType;
import com.alibaba.fastjson2.reader.ObjectReader;
import com.alibaba.fastjson2.writer.ObjectWriter;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A target that is not a table of the target server. Its clean rows are kept in a mirror table
 * there, so that every change to them is known exactly.
 *
 * @param scheme the kind of store, as it is written before the colon under {@code to}
 * @param name what follows the colon, or nothing
 * @param settings the store's own settings as JSON, or nothing. They hold no secret.
 */
@JSONType(serializer = Sink.Writer.class, deserializer = Sink.Reader.class)
public record Sink(String scheme, String name, String settings) {
  public Sink(String scheme, String name) {
    this(scheme, name, "");
  }

  public static Sink of(String scheme, String name, Record settings) {
    return new Sink(
        scheme, name, JSON.toJSONString(settings, JSONWriter.Feature.SortMapEntriesByKeys));
  }

  public <T extends Record> T settings(Class<T> type) {
    return JSON.parseObject(settings, type);
  }

  /** As it is written under {@code to}. */
  @Override
  public String toString() {
    return scheme + (name.isEmpty() ? "" : ":" + name);
  }

  /**
   * The stored form has the keys {@code kind} and {@code name}, and the settings under the scheme.
   */
  public static final class Writer implements ObjectWriter<Sink> {
    @Override
    public void write(JSONWriter json, Object value, Object field, Type type, long features) {
      Sink sink = (Sink) value;
      Map<String, Object> fields =
          new TreeMap<>(Map.of("kind", sink.scheme.toUpperCase(Locale.ROOT), "name", sink.name));
      if (!sink.settings.isEmpty()) {
        fields.put(sink.scheme, JSON.parseObject(sink.settings));
      }
      json.write(fields);
    }
  }

  /** Reads what {@link Writer} writes. */
  public static final class Reader implements ObjectReader<Sink> {

    @Override
    public Sink readObject(JSONReader json, Type type, Object field, long features) {
      JSONObject fields = json.read(JSONObject.class);
      String scheme = fields.getString("kind").toLowerCase(Locale.ROOT);
      return new Sink(scheme, fields.getString("name"), Objects.toString(fields.get(scheme), ""));
    }
  }
}
