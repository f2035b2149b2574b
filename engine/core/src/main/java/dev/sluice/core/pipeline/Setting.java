package dev.sluice.core.pipeline;

import dev.sluice.core.problem.Refusal;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A setting as written, which may name environment variables as {@code ${NAME}}; {@code $${NAME}}
 * is that text with one dollar sign. It is resolved where it is used, so that only the name of a
 * secret travels.
 */
public record Setting(String written) implements Serializable {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  /** A setting that resolves to exactly this text. */
  public static Setting literal(String text) {
    return new Setting(text.replace("${", "$${"));
  }

  public List<String> variables() {
    return VARIABLE
        .matcher(written)
        .results()
        .map(match -> match.group(1))
        .filter(Objects::nonNull)
        .toList();
  }

  public String value() {
    return value(System.getenv());
  }

  public String value(Map<String, String> environment) {
    return VARIABLE
        .matcher(written)
        .replaceAll(
            match -> {
              String name = match.group(1);
              String value = name == null ? "${" : environment.get(name);
              if (value == null) {
                throw new Refusal(
                    "The environment variable " + name + " is not set.",
                    "Export it for this process.");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  @Override
  public String toString() {
    return "(hidden)";
  }
}
