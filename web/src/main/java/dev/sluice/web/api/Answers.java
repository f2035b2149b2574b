package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes answers, in the JSON that the commands print. */
public final class Answers {
  private static final Logger LOG = LoggerFactory.getLogger(Answers.class);

  private Answers() {}

  public static void json(Context context, Object value) {
    String text =
        JSON.toJSONString(value, JSONWriter.Feature.WriteNulls, JSONWriter.Feature.LargeObject);
    context.contentType("application/json; charset=utf-8").result((text + "\n").getBytes(UTF_8));
  }

  /** Points to the page that follows this one. The cursor must be safe in a URL. */
  public static void nextPage(Context context, int limit, String cursor) {
    context.header("Link", "<?limit=" + limit + "&after=" + cursor + ">; rel=\"next\"");
  }

  public static void failure(Exception failure, Context context) {
    ApiError error = describe(failure);
    json(context.status(error.status()), error.body());
  }

  /** Any failure as a caller may see it. An unforeseen one may quote a value, so it is withheld. */
  public static ApiError describe(Exception failure) {
    if (failure instanceof ApiError error) {
      return error;
    }
    if (failure instanceof Refusal refusal) {
      return ApiError.of(HttpStatus.BAD_REQUEST, refusal);
    }
    if (failure instanceof HttpResponseException unrouted) {
      HttpStatus status = HttpStatus.forStatus(unrouted.getStatus());
      return new ApiError(status, status.getMessage() + ".", "/api/openapi.json lists the routes.");
    }
    LOG.debug("A request failed", failure);
    return failure instanceof DatabaseException database
        ? new ApiError(
            HttpStatus.SERVICE_UNAVAILABLE,
            "A database failed (error " + database.id() + ", state " + database.state() + ").",
            "Try again; sluice check tests the servers and the grants.")
        : new ApiError(
            HttpStatus.INTERNAL_SERVER_ERROR,
            "Sluice failed: " + failure.getClass().getSimpleName() + ".",
            "SLUICE_LOG=debug shows more.");
  }
}
