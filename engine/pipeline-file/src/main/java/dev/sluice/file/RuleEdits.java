package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * A pipeline file's text with one entry's {@code keep}, {@code set} and {@code omit} changed. It
 * touches only the rules that differ, and removes no comment.
 */
public final class RuleEdits {
  private static final Pattern COMMENT = Pattern.compile("(?m)(?<=^|\\s)#.*");

  private final int line;
  private FileText file;

  /** Takes a file that has no problems, and the line on which the entry starts. */
  public RuleEdits(Path path, int line) {
    this.file = new FileText(Source.read(path));
    this.line = line;
  }

  /** The file with a further entry, for a table that only a pattern has named. */
  public static String adding(Path path, TableName from, TableName to, RuleSet rules) {
    return new FileText(Source.read(path))
        .addEntry(
            "  - from: %s\n    to: %s\n"
                    .formatted(RuleYaml.text(from.toString()), RuleYaml.text(to.toString()))
                + RuleYaml.of(rules));
  }

  /** The rules alone, in the style and with the indent of the entry. */
  public String snippet(RuleSet rules) {
    MappingNode entry = entry();
    if (isFlow(entry)) {
      return Stream.of(
              "keep: " + RuleYaml.inBraces(rules.keep()),
              "set: " + RuleYaml.inBraces(rules.set()),
              "omit: " + RuleYaml.inBrackets(rules.omit()))
          .filter(part -> !part.matches("\\w+: .."))
          .collect(joining(", "));
    }
    return RuleYaml.of(rules)
        .lines()
        .map(each -> indentOf(entry) + each.substring(4) + "\n")
        .collect(joining());
  }

  /** The file with the entry's rules changed from these to those. */
  public String change(RuleSet before, RuleSet after) {
    change("keep", before.keep(), after.keep());
    change("set", before.set(), after.set());
    if (!before.omit().equals(after.omit())) {
      put(entry(), "omit", RuleYaml.inBrackets(after.omit()));
    }
    return file.text;
  }

  private void change(String part, List<RuleSet.Rule> before, List<RuleSet.Rule> after) {
    if (before.equals(after)) {
      return;
    }
    Optional<Node> written = FileText.field(entry(), part).map(NodeTuple::getValueNode);
    if (written.isEmpty() && !isFlow(entry())) {
      String indent = indentOf(entry());
      take(
          file.insertLines(
              file.endOfLines(entry()),
              RuleYaml.section(part, after).lines().map(each -> indent + each.substring(4))));
    } else if (!(written.orElse(null) instanceof MappingNode rules) || isFlow(rules)) {
      put(entry(), part, RuleYaml.inBraces(after));
    } else {
      Supplier<MappingNode> now =
          () -> (MappingNode) FileText.field(entry(), part).orElseThrow().getValueNode();
      after.stream()
          .filter(rule -> !before.contains(rule))
          .forEach(rule -> put(now.get(), rule.name(), RuleYaml.text(rule.expression())));
      before.stream()
          .filter(
              rule -> after.stream().noneMatch(other -> other.name().equalsIgnoreCase(rule.name())))
          .forEach(rule -> remove(FileText.field(now.get(), rule.name()).orElseThrow()));
    }
  }

  private void put(MappingNode map, String key, String value) {
    NodeTuple field = FileText.field(map, key).orElse(null);
    String pair = RuleYaml.name(key) + ": " + value;
    if (field == null && isFlow(map)) {
      int end = file.end(Iterables.getLast(map.getValue()).getValueNode());
      take(file.replace(end, end, ", " + pair));
    } else if (field == null) {
      take(file.insertLines(file.endOfLines(map), Stream.of(indentOf(map) + pair)));
    } else {
      int start = file.index(field.getKeyNode().getStartMark());
      int end = endOf(field);
      int lineStart = file.text.lastIndexOf('\n', start) + 1;
      take(
          file.replace(
              lineStart, end, commentsIn(field) + file.text.substring(lineStart, start) + pair));
    }
  }

  /** A comment at the end of its line stays, on a line of its own. */
  private void remove(NodeTuple field) {
    int lineEnd = file.text.indexOf('\n', endOf(field));
    boolean commented =
        file.text.substring(endOf(field), lineEnd < 0 ? file.text.length() : lineEnd).contains("#");
    int start = file.index(field.getKeyNode().getStartMark());
    take(
        commented
            ? file.replace(start, file.text.indexOf('#', endOf(field)), "")
            : file.replace(
                file.text.lastIndexOf('\n', start) + 1,
                lineEnd < 0 ? file.text.length() : lineEnd + 1,
                ""));
  }

  /** The comments between a value's lines, each as a line. */
  private String commentsIn(NodeTuple field) {
    StringBuilder rest = new StringBuilder(file.text);
    blankScalars(field.getValueNode(), rest);
    String indent = " ".repeat(field.getKeyNode().getStartMark().getColumn());
    return COMMENT
        .matcher(rest.substring(file.index(field.getKeyNode().getEndMark()), endOf(field)))
        .results()
        .map(comment -> indent + comment.group() + file.newline)
        .collect(joining());
  }

  private void blankScalars(Node node, StringBuilder text) {
    if (node instanceof ScalarNode) {
      int start = file.index(node.getStartMark());
      // The line that opens a folded value may end in a comment.
      IntStream.range(
              "|>".indexOf((file.text + " ").charAt(start)) < 0
                  ? start
                  : file.text.indexOf('\n', start) + 1,
              file.end(node))
          .forEach(at -> text.setCharAt(at, 'x'));
    } else {
      FileText.children(node).forEach(child -> blankScalars(child, text));
    }
  }

  /** A folded value ends with its line break, which is to stay. */
  private int endOf(NodeTuple field) {
    int end = file.end(field.getValueNode());
    if (end < file.end(field.getKeyNode())) {
      throw new Refusal(
          "The entry takes rules from elsewhere in the file, by an alias.",
          "Edit the file by hand, and run sluice apply.");
    }
    return file.text.substring(0, end).stripTrailing().length();
  }

  private MappingNode entry() {
    return (MappingNode)
        file.tables.getValue().stream()
            .filter(entry -> entry.getStartMark().getLine() + 1 >= line)
            .findFirst()
            .orElseThrow(
                () -> new Refusal("The file no longer has this entry.", "Run sluice apply."));
  }

  private void take(String text) {
    file = new FileText(new Source(text));
  }

  private static boolean isFlow(MappingNode map) {
    return map.getFlowStyle() == FlowStyle.FLOW;
  }

  private static String indentOf(MappingNode map) {
    return " ".repeat(Iterables.getLast(map.getValue()).getKeyNode().getStartMark().getColumn());
  }
}
