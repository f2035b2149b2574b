package dev.sluice.web.api;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;

/** Reads a request's body as JSON, whatever type it claims to have. */
public final class Bodies {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** Makes something of a body's tokens. */
  @FunctionalInterface
  public interface Reading<T> {
    T from(JsonParser json) throws IOException;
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

  public static <T> T parse(byte[] body, Reading<T> reading) {
    try (JsonParser json = MAPPER.createParser(body)) {
      return reading.from(json);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw malformed(
          (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              // What follows a colon or a bracket is advice about the library's own settings.
              + e.getOriginalMessage()
                  .replaceFirst("(?s)(: | \\((start marker|for |through)).*", ""));
    } catch (IOException | NumberFormatException e) {
      throw malformed("");
    }
  }

  private static ApiError malformed(String detail) {
    return ApiError.badRequest(
        "The body is malformed JSON" + detail + ".",
        "Send UTF-8 JSON, with double quotes around names and text.");
  }
}
