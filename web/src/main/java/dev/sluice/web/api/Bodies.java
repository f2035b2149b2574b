package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSONException;
import com.alibaba.fastjson2.JSONFactory;
import com.alibaba.fastjson2.JSONReader;
import com.google.common.base.CharMatcher;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a request's body as JSON, whatever type it claims to have. */
public final class Bodies {
  private static final int DEEPEST = 500;

  /** An object whose members keep their order, and may not repeat. */
  private static final class Members extends LinkedHashMap<String, @Nullable Object> {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
      if (containsKey(name)) {
        throw malformed(": Duplicate field '" + name + "'");
      }
      return super.put(name, value);
    }
  }

  private Bodies() {}

  /** A body that says that it is too large is refused unread. */
  public static byte[] read(Context context, int mostKibibytes) throws IOException {
    int most = mostKibibytes << 10;
    if (context.req().getContentLengthLong() <= most) {
      byte[] body = context.bodyInputStream().readNBytes(most + 1);
      if (body.length <= most) {
        return body;
      }
    }
    throw new ApiError(
        HttpStatus.CONTENT_TOO_LARGE,
        "The body is larger than " + mostKibibytes + " KiB.",
        "Send less in one request.");
  }

  /** The values that follow each other in a body, as maps, lists, text, numbers and booleans. */
  public static List<@Nullable Object> parse(byte[] body) {
    String text = CharMatcher.is('\uFEFF').trimLeadingFrom(decode(body));
    JSONReader.Context settings =
        JSONFactory.createReadContext(
            JSONReader.Feature.DisableReferenceDetect,
            JSONReader.Feature.DisableSingleQuote,
            JSONReader.Feature.UseBigDecimalForDoubles);
    settings.setObjectSupplier(Members::new);
    settings.setMaxLevel(DEEPEST);
    List<@Nullable Object> values = new ArrayList<>();
    try (JSONReader json = JSONReader.of(text, settings)) {
      for (int start = 0; !json.isEnd(); ) {
        values.add(reading(json, text, 0, json::readAny));
        int end = json.isEnd() ? text.length() : json.getOffset() - 1;
        // The library's readAny accepts a missing or extra comma. Skipping the value again catches
        // that.
        try (JSONReader strict = JSONReader.of(text.substring(start, end))) {
          reading(
              strict,
              text,
              start,
              () -> {
                strict.skipValue();
                return null;
              });
        }
        start = end;
      }
    }
    return values;
  }

  /** The library's own complaint quotes the body, so only its place is told. */
  private static @Nullable Object reading(
      JSONReader json, String text, int start, Supplier<@Nullable Object> read) {
    try {
      return read.get();
    } catch (JSONException | NumberFormatException | IndexOutOfBoundsException e) {
      if (String.valueOf(e.getMessage()).contains("level too large")) {
        throw malformed(": its nesting is too deep");
      }
      String before =
          text.substring(
              0,
              json.isEnd() ? text.length() : Math.min(text.length(), start + json.getOffset() - 1));
      throw malformed(
          " at line %d, column %d"
              .formatted(
                  1 + CharMatcher.is('\n').countIn(before),
                  before.length() - before.lastIndexOf('\n')));
    }
  }

  private static String decode(byte[] body) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
    } catch (CharacterCodingException e) {
      throw malformed("");
    }
  }

  private static ApiError malformed(String detail) {
    return ApiError.badRequest(
        "The body is malformed JSON" + detail + ".",
        "Send UTF-8 JSON, with double quotes around names and text.");
  }
}
