package dev.sluice.web.rules;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rules in the form that {@code /api/tables} gives them. A missing part is empty. */
final class DraftBody {
  private static final Set<String> PARTS = Set.of("keep", "set", "omit");

  /** A draft may repeat these, and cannot change them. */
  private static final Set<String> READ_ONLY = Set.of("only", "mask", "rename", "mode");

  private static final int MOST_OF_A_PART = 200;

  private DraftBody() {}

  static RuleSet read(byte[] body) {
    List<@Nullable Object> values = Bodies.parse(body);
    if (values.size() != 1 || !(values.get(0) instanceof Map<?, ?> json)) {
      throw misshapen("The body is not one JSON object.");
    }
    for (Object name : json.keySet()) {
      if (!PARTS.contains(name) && !READ_ONLY.contains(name)) {
        throw misshapen("The body has the unknown part " + name + ".");
      }
    }
    return new RuleSet(
        rules(json, "keep"),
        rules(json, "set"),
        items(json, "omit").map(column -> text(column, "A column of omit")).toList());
  }

  private static List<Rule> rules(Map<?, ?> json, String part) {
    return items(json, part)
        .map(item -> item instanceof Map<?, ?> members ? members : Map.of())
        .map(
            rule ->
                new Rule(
                    text(rule.get("name"), "A name in " + part),
                    text(rule.get("expression"), "An expression in " + part)))
        .toList();
  }

  private static Stream<?> items(Map<?, ?> json, String part) {
    Object items = json.containsKey(part) ? json.get(part) : List.of();
    if (!(items instanceof List<?> list) || list.size() > MOST_OF_A_PART) {
      throw misshapen(part + " is not an array of at most " + MOST_OF_A_PART + " items.");
    }
    return list.stream();
  }

  private static String text(@Nullable Object json, String what) {
    if (!(json instanceof String text)) {
      throw misshapen(what + " is not text.");
    }
    return text.strip();
  }

  private static ApiError misshapen(String cause) {
    return ApiError.badRequest(
        cause,
        "Send {\"keep\": [{\"name\": \"adult\", \"expression\": \"age >= 18\"}], \"set\": [], \"omit\": []}.");
  }
}
