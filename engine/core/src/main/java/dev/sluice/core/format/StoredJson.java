package dev.sluice.core.format;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONFactory;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.problem.Refusal;

/** A record as {@code {"format": N, "value": ...}}. Equal records give equal text. */
public final class StoredJson {
  /** The version of everything that Sluice keeps in Kafka, and of the JSON in its database. */
  public static final int FORMAT = 1;

  private StoredJson() {}

  public static String write(Record value) {
    return "{\"format\":"
        + FORMAT
        + ",\"value\":"
        + JSON.toJSONString(value, JSONWriter.Feature.SortMapEntriesByKeys)
        + "}";
  }

  public static <T extends Record> T read(String text, Class<T> type) {
    try (JSONReader json =
        JSONReader.of(
            text, JSONFactory.createReadContext(JSONReader.Feature.DisableReferenceDetect))) {
      return read(json, type);
    }
  }

  /** Reads one that stands inside other JSON. */
  public static <T extends Record> T read(JSONReader json, Class<T> type) {
    json.nextIfObjectStart();
    json.skipName();
    requireKnown(json.readInt32Value());
    json.skipName();
    return json.read(type);
  }

  public static void requireKnown(int format) {
    if (format > FORMAT) {
      throw new Refusal(
          "A newer Sluice stored this pipeline's data in format "
              + format
              + ", and this one reads up to "
              + FORMAT
              + ".",
          "Upgrade this Sluice.");
    }
  }
}
