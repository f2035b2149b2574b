package dev.sluice.web.api;

import dev.sluice.core.pipeline.Spelling;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A request's query parameters. An unknown one is refused, so none is ignored in silence. */
public final class Query {
  private static final int USUAL_LIMIT = 100;
  private static final int MOST_LIMIT = 1_000;

  private final Map<String, List<String>> parameters;

  public Query(Context context, String... known) {
    parameters = context.queryParamMap();
    for (String name : parameters.keySet()) {
      if (!name.isEmpty() && !List.of(known).contains(name)) {
        throw ApiError.badRequest(
            "The parameter " + name + " is unknown here.", Spelling.hint(name, List.of(known)));
      }
      // Javalin drops a value that it cannot decode.
      if (all(name).isEmpty()) {
        throw ApiError.badRequest(name + " is not URL-encoded.", "Write a percent sign as %25.");
      }
    }
  }

  public List<String> all(String name) {
    return parameters.getOrDefault(name, List.of());
  }

  public Optional<String> first(String name) {
    return all(name).stream().findFirst();
  }

  /** The size of a page. */
  public int limit() {
    String text = first("limit").orElse(Integer.toString(USUAL_LIMIT));
    int limit = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (limit < 1 || limit > MOST_LIMIT) {
      throw ApiError.badRequest(
          "limit is not a whole number from 1 to " + MOST_LIMIT + ".",
          "For more, follow the Link header from page to page.");
    }
    return limit;
  }

  /** A parameter without a value is true. */
  public boolean flag(String name) {
    return switch (first(name).orElse("false").toLowerCase(Locale.ROOT)) {
      case "", "true", "1" -> true;
      case "false", "0" -> false;
      default ->
          throw ApiError.badRequest(name + " is neither on nor off.", "Write true or false.");
    };
  }
}
