package dev.sluice.file;

import com.alibaba.fastjson2.JSON;
import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.problem.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns {@code raw.t | keep age >= 10 | set name = TRIM(name) | clean.t} into an entry's YAML. */
public final class StreamLine {
  private static final String NAME = "(`(?:[^`]|``)++`|[\\p{L}\\p{N}_$]++)";
  private static final Pattern STEP = Pattern.compile("(?s)(\\w+)\\s+(.+)");
  private static final Pattern NAMED_CONDITION = Pattern.compile("(?s)" + NAME + "\\s*:\\s+(.+)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)" + NAME + "\\s*=\\s*(.+)");
  private static final Pattern DECLARATION = Pattern.compile("(?s)" + NAME + "\\s+(.+)");
  private static final String REMEDY =
      "Write SOURCE | keep CONDITION | set COLUMN = VALUE | omit COLUMN | admit COLUMN | key COLUMN | columns NAME TYPE | TARGET, with the steps that you need.";

  private final List<RuleSet.Rule> keep = new ArrayList<>();
  private final List<RuleSet.Rule> set = new ArrayList<>();
  private final List<String> omit = new ArrayList<>();
  private final List<String> admit = new ArrayList<>();
  private final List<String> key = new ArrayList<>();
  private final List<RuleSet.Rule> columns = new ArrayList<>();

  private StreamLine() {}

  /** The lines of an entry of {@code tables}, whose dash is indented by two. */
  public static String yaml(String name, String line) {
    List<String> parts = split(line, '|');
    if (parts.size() < 2) {
      throw new Refusal("A stream needs a source and a target.", REMEDY);
    }
    StreamLine stream = new StreamLine();
    parts.subList(1, parts.size() - 1).forEach(stream::step);
    return "  - name: %s\n    from: %s\n"
            .formatted(RuleYaml.name(name), RuleYaml.text(parts.get(0)))
        + RuleYaml.section("columns", stream.columns)
        + "    to: %s\n".formatted(RuleYaml.text(Iterables.getLast(parts)))
        + RuleYaml.of(new RuleSet(stream.keep, stream.set, stream.omit))
        + RuleYaml.list("admit", stream.admit)
        + RuleYaml.list("key", stream.key);
  }

  private void step(String step) {
    Matcher words = match(STEP, step, step);
    List<String> items = split(words.group(2), ',');
    switch (words.group(1).toLowerCase(Locale.ROOT)) {
      case "keep" ->
          keep.add(
              NAMED_CONDITION.matcher(words.group(2)).matches()
                  ? named(NAMED_CONDITION, words.group(2), step)
                  : new RuleSet.Rule("keep_" + (keep.size() + 1), words.group(2)));
      case "set" -> items.forEach(item -> set.add(named(ASSIGNMENT, item, step)));
      case "columns" -> items.forEach(item -> columns.add(named(DECLARATION, item, step)));
      case "omit" -> items.forEach(item -> omit.add(unquote(item)));
      case "admit" -> items.forEach(item -> admit.add(unquote(item)));
      case "key" -> items.forEach(item -> key.add(unquote(item)));
      default -> throw unreadable(step);
    }
  }

  private static RuleSet.Rule named(Pattern form, String item, String step) {
    Matcher parts = match(form, item, step);
    return new RuleSet.Rule(unquote(parts.group(1)), parts.group(2));
  }

  private static Matcher match(Pattern form, String text, String step) {
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      throw unreadable(step);
    }
    return parts;
  }

  private static Refusal unreadable(String step) {
    return new Refusal("The step " + JSON.toJSONString(step) + " cannot be read.", REMEDY);
  }

  private static String unquote(String name) {
    return name.matches("`.+`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
  }

  /** Splits outside quotes and brackets. A doubled separator is SQL's own. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        i += c == '\\' && quote != '`' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if ("'\"`".indexOf(c) >= 0) {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == separator && text.startsWith("" + separator, i + 1)) {
        i++;
      } else if (c == separator && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (quote != 0 || depth != 0) {
      throw new Refusal("The stream has a quote or a bracket that is not closed.", "Close it.");
    }
    parts.add(text.substring(start).strip());
    return parts;
  }
}
