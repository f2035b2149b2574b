package dev.sluice.core.value;

import static java.util.stream.Collectors.joining;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONException;
import com.alibaba.fastjson2.JSONReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as MySQL stores it: without spacing or key order, and with numbers by their values. */
public final class JsonDocuments {
  private JsonDocuments() {}

  /** The same text for two documents that are equal. Text that is no JSON stays as it is. */
  public static String normalForm(String text) {
    try {
      return print(
          JSON.parse(
              text,
              JSONReader.Feature.DisableReferenceDetect,
              JSONReader.Feature.UseBigDecimalForDoubles));
    } catch (JSONException e) {
      return text;
    }
  }

  private static String print(@Nullable Object json) {
    if (json instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .map(member -> print(member.getKey()) + ":" + print(member.getValue()))
          .sorted()
          .collect(joining(",", "{", "}"));
    }
    if (json instanceof List<?> items) {
      return items.stream().map(JsonDocuments::print).collect(joining(",", "[", "]"));
    }
    return json instanceof Number number
        ? new BigDecimal(number.toString()).stripTrailingZeros().toString()
        : JSON.toJSONString(json);
  }
}
