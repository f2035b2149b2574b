package dev.sluice.web.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import dev.sluice.proof.show.TypedKey;
import dev.sluice.web.api.ApiError;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a page's last key exactly and URL-safe: each value in base64, tagged as bytes or text.
 */
final class Cursor {
  private Cursor() {}

  static String write(Key key) {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    return Arrays.stream(key.values())
        .map(
            value ->
                value instanceof byte[] bytes
                    ? "b" + base64.encodeToString(bytes)
                    : "t" + base64.encodeToString(String.valueOf(value).getBytes(UTF_8)))
        .collect(joining("."));
  }

  static Key read(String cursor, List<Column> columns) {
    List<String> parts = Splitter.on('.').splitToList(cursor);
    if (parts.size() != columns.size()
        || !parts.stream().allMatch(part -> part.matches("[bt].*"))) {
      throw unknown();
    }
    @Nullable Object[] values = new Object[parts.size()];
    try {
      for (int i = 0; i < values.length; i++) {
        byte[] bytes = Base64.getUrlDecoder().decode(parts.get(i).substring(1));
        values[i] =
            parts.get(i).startsWith("b")
                ? bytes
                : TypedKey.value(new String(bytes, UTF_8), columns.get(i));
      }
    } catch (IllegalArgumentException | Refusal e) {
      throw unknown();
    }
    return new Key(values);
  }

  private static ApiError unknown() {
    return ApiError.badRequest(
        "after is no cursor of this table.", "Take it from the Link header of the page before.");
  }
}
