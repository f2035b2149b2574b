package dev.sluice.proof.compare;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONException;
import com.alibaba.fastjson2.JSONReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares JSON as MySQL stores it: without spacing or key order, and with numbers by their values.
 */
final class JsonDocuments {
  private JsonDocuments() {}

  static boolean equal(String left, String right) {
    try {
      return same(parse(left), parse(right));
    } catch (JSONException e) {
      return false;
    }
  }

  private static @Nullable Object parse(String text) {
    return JSON.parse(
        text,
        JSONReader.Feature.DisableReferenceDetect,
        JSONReader.Feature.UseBigDecimalForDoubles);
  }

  private static boolean same(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Map<?, ?> a && right instanceof Map<?, ?> b) {
      return a.keySet().equals(b.keySet())
          && a.keySet().stream().allMatch(key -> same(a.get(key), b.get(key)));
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
    }
    if (left instanceof Number a && right instanceof Number b) {
      return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
    }
    return Objects.equals(left, right);
  }
}
