package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes rules as the pipeline file reads them, indented for an entry of {@code tables}. A YAML
 * library would put single quotes around NULL or a number, which the file refuses as ambiguous.
 */
public final class RuleYaml {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern PLAIN_RULE =
      Pattern.compile("[\\p{L}\\p{N}_(][^#:\\p{C}\\p{Zl}\\p{Zp}]*");

  private RuleYaml() {}

  public static String of(RuleSet rules) {
    return section("keep", rules.keep()) + section("set", rules.set()) + list("omit", rules.omit());
  }

  static String section(String key, List<Rule> rules) {
    return rules.isEmpty()
        ? ""
        : rules.stream()
            .map(rule -> "      %s: %s\n".formatted(name(rule.name()), text(rule.expression())))
            .collect(joining("", "    " + key + ":\n", ""));
  }

  /** The line that lists these names under a key, without indentation. */
  public static String line(String key, List<String> names) {
    return list(key, names).strip();
  }

  static String list(String key, List<String> names) {
    return names.isEmpty() ? "" : "    " + key + ": " + inBrackets(names) + "\n";
  }

  static String inBrackets(List<String> names) {
    return names.stream().map(RuleYaml::name).collect(joining(", ", "[", "]"));
  }

  static String inBraces(List<Rule> rules) {
    return rules.stream()
        .map(
            rule ->
                name(rule.name())
                    + ": "
                    + (rule.expression().matches("(?s).*[,?\\[\\]{}].*")
                        ? JSON.toJSONString(rule.expression())
                        : text(rule.expression())))
        .collect(joining(", ", "{", "}"));
  }

  static String name(String name) {
    return scalar(name, PLAIN_NAME);
  }

  static String text(String text) {
    return scalar(text, PLAIN_RULE);
  }

  /** A JSON string is a YAML string. */
  private static String scalar(String text, Pattern plain) {
    return plain.matcher(text).matches() ? text : JSON.toJSONString(text);
  }
}
