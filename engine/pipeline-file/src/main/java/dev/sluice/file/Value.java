package dev.sluice.file;

import dev.sluice.core.pipeline.Setting;
import dev.sluice.store.Written;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * What stands after a key. Each reading gives the value, or records a problem and gives nothing. No
 * problem quotes the value, which may be a secret.
 *
 * @param name how problems name it, such as {@code source.url}
 * @param line where its key is
 */
record Value(
    String name, int line, Node node, Source source, Variables variables, Problems problems)
    implements Written {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,6})\\s*([mg])(?:i?b)?");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6})\\s*([smhd])");

  Value child(String childName, Node key, Node value) {
    return new Value(
        childName, key.getStartMark().getLine() + 1, value, source, variables, problems);
  }

  @Override
  public <T> Optional<T> refuse(String cause, String remedy) {
    problems.add(line, cause, remedy);
    return Optional.empty();
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  /** Whether nothing at all is written, not even an empty pair of quotes. */
  boolean isAbsent() {
    return node.getStartMark().getIndex() == node.getEndMark().getIndex();
  }

  boolean isFollowedByComment() {
    return source.after(node.getEndMark()).stripLeading().startsWith("#");
  }

  /** The text as written, which may be empty. */
  Optional<String> anyText() {
    if (!(node instanceof ScalarNode scalar)) {
      return refuse(
          name + " must be a single value.",
          "If it starts with a brace or a bracket, put it in double quotes.");
    }
    String written = source.after(node.getStartMark());
    boolean bare = scalar.isPlain() && scalar.getValue().isEmpty();
    if ((written.startsWith("!") && !written.startsWith("!!str "))
        || (bare && written.startsWith("&"))) {
      return refuse(
          name + " starts with ! or &, which YAML takes as markup and drops.",
          "Put the whole value in double quotes.");
    }
    if (bare && isFollowedByComment()) {
      return refuse(
          name + " has only a comment for a value.",
          "Give it a value, in double quotes if it starts with #.");
    }
    return Optional.of(scalar.getValue());
  }

  @Override
  public Optional<Setting> setting() {
    return variables.setting(this);
  }

  @Override
  public Optional<String> rule() {
    return RuleText.read(this);
  }

  @Override
  public Map<String, Value> entries() {
    return Section.entries(this, name + ".");
  }

  @Override
  public Optional<Section> section(List<String> keys) {
    return Section.of(this, name + ".", keys);
  }

  @Override
  public Optional<String> text() {
    return anyText()
        .map(String::strip)
        .flatMap(
            text ->
                text.isEmpty()
                    ? refuse(name + " is empty.", "Give it a value.")
                    : Optional.of(text));
  }

  Optional<Integer> number(int least, int most) {
    return text()
        .flatMap(
            text -> {
              int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
              return number >= least && number <= most
                  ? Optional.of(number)
                  : refuse(
                      name + " is not a whole number from " + least + " to " + most + ".",
                      "Write one, in digits alone.");
            });
  }

  Optional<Boolean> flag() {
    return text()
        .flatMap(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "true", "yes", "on" -> Optional.of(true);
                  case "false", "no", "off" -> Optional.of(false);
                  default -> refuse(name + " is neither on nor off.", "Write true or false.");
                });
  }

  Optional<Duration> duration() {
    return text()
        .flatMap(
            text -> {
              Matcher parts = DURATION.matcher(text.toLowerCase(Locale.ROOT));
              if (!parts.matches()) {
                return refuse(
                    name + " is not a duration.",
                    "Write a whole number and its unit, as in 30s, 10m, 1h or 7d.");
              }
              String prefix = parts.group(2).equals("d") ? "P" : "PT";
              return Optional.of(Duration.parse(prefix + parts.group(1) + parts.group(2)));
            });
  }

  /** In bytes. A megabyte counts as a mebibyte. */
  Optional<Long> size() {
    return text()
        .flatMap(
            text -> {
              Matcher parts = SIZE.matcher(text.toLowerCase(Locale.ROOT));
              return parts.matches()
                  ? Optional.of(
                      Long.parseLong(parts.group(1)) << (parts.group(2).equals("m") ? 20 : 30))
                  : refuse(
                      name + " is not a size.",
                      "Write a whole number and its unit, as in 256MiB or 2GiB.");
            });
  }

  @Override
  public List<Value> items(String itemName) {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> child(itemName, item, item)).toList();
    }
    return isAbsent()
        ? List.of()
        : List.of(new Value(itemName, line, node, source, variables, problems));
  }
}
