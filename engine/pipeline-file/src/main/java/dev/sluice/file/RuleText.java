package dev.sluice.file;

import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads a rule's SQL, and refuses it where YAML has quietly made something else of it. */
final class RuleText {
  /**
   * One word or number. In {@code 'n/a'} the user probably means SQL text, but YAML strips the
   * quotes.
   */
  private static final Pattern LIKE_A_LITERAL = Pattern.compile("[^\\s()'\"`]*");

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\t\\n\\r]]");

  private RuleText() {}

  static Optional<String> read(Value value) {
    if (value.node() instanceof ScalarNode scalar) {
      String text = scalar.getValue();
      if (scalar.getScalarStyle() == ScalarStyle.SINGLE_QUOTED
          && LIKE_A_LITERAL.matcher(text).matches()) {
        return value.refuse(
            "YAML removes the single quotes around " + value.name() + ", so it is not SQL text.",
            "For text write \"'" + text + "'\"; for a column or a number leave the quotes out.");
      }
      if (scalar.isPlain() && value.isFollowedByComment() && endsInsideQuotes(text)) {
        return value.refuse(
            value.name() + " is cut short: YAML takes a # after a space as a comment.",
            "Put the whole rule in double quotes.");
      }
      if (CONTROL.matcher(text).find()) {
        return value.refuse(
            "YAML turns a backslash in " + value.name() + " into a control character.",
            "Double the backslash, or leave the double quotes out.");
      }
    }
    return value.text();
  }

  private static boolean endsInsideQuotes(String sql) {
    char open = 0;
    boolean escaped = false;
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (escaped) {
        escaped = false;
      } else if (open == 0) {
        open = c == '\'' || c == '"' || c == '`' ? c : 0;
      } else if (c == open) {
        open = 0;
      } else {
        escaped = c == '\\' && open != '`';
      }
    }
    return open != 0;
  }
}
