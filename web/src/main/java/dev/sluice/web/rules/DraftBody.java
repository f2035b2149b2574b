package dev.sluice.web.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads rules in the form that {@code /api/tables} gives them. A missing part is empty. */
final class DraftBody {
  private static final Set<String> PARTS = Set.of("keep", "set", "omit");
  private static final int MOST_OF_A_PART = 200;

  private DraftBody() {}

  static RuleSet read(byte[] body) {
    JsonNode json =
        Bodies.parse(
            body,
            parser -> {
              JsonNode tree = parser.readValueAsTree();
              if (tree == null || !tree.isObject() || parser.nextToken() != null) {
                throw misshapen("The body is not one JSON object.");
              }
              return tree;
            });
    json.fieldNames()
        .forEachRemaining(
            name -> {
              if (!PARTS.contains(name)) {
                throw misshapen("The body has the unknown part " + name + ".");
              }
            });
    return new RuleSet(
        rules(json, "keep"),
        rules(json, "set"),
        items(json, "omit").map(column -> text(column, "A column of omit")).toList());
  }

  private static List<Rule> rules(JsonNode json, String part) {
    return items(json, part)
        .map(
            rule ->
                new Rule(
                    text(rule.path("name"), "A name in " + part),
                    text(rule.path("expression"), "An expression in " + part)))
        .toList();
  }

  private static Stream<JsonNode> items(JsonNode json, String part) {
    JsonNode list = json.path(part);
    if (!(list.isMissingNode() || list.isArray()) || list.size() > MOST_OF_A_PART) {
      throw misshapen(part + " is not an array of at most " + MOST_OF_A_PART + " items.");
    }
    return Streams.stream(list);
  }

  private static String text(JsonNode json, String what) {
    if (!json.isTextual()) {
      throw misshapen(what + " is not text.");
    }
    return json.textValue().strip();
  }

  private static ApiError misshapen(String cause) {
    return ApiError.badRequest(
        cause,
        "Send {\"keep\": [{\"name\": \"adult\", \"expression\": \"age >= 18\"}], \"set\": [], \"omit\": []}.");
  }
}
