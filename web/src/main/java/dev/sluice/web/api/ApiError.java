package dev.sluice.web.api;

import com.google.common.collect.ImmutableMap;
import dev.sluice.core.problem.Refusal;
import io.javalin.http.HttpStatus;
import java.util.Map;

/** A request that is not served, with the cause and the remedy that its answer gives. */
public final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final HttpStatus status;
  private final String remedy;

  public ApiError(HttpStatus status, String cause, String remedy) {
    super(cause);
    this.status = status;
    this.remedy = remedy;
  }

  public static ApiError badRequest(String cause, String remedy) {
    return new ApiError(HttpStatus.BAD_REQUEST, cause, remedy);
  }

  /** A refusal's first problem. */
  public static ApiError of(HttpStatus status, Refusal refusal) {
    return new ApiError(
        status, refusal.problems().get(0).cause(), refusal.problems().get(0).remedy());
  }

  public HttpStatus status() {
    return status;
  }

  public Map<String, String> body() {
    return ImmutableMap.of("error", String.valueOf(getMessage()), "remedy", remedy);
  }

  /** The cause and the remedy, for where an answer has room for one text. */
  public String text() {
    return getMessage() + " " + remedy;
  }
}
