package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.problem.Refusal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A pipeline file's text, with the places of its YAML nodes. */
final class FileText {
  final String text;
  final String newline;
  final SequenceNode tables;

  FileText(Source source) {
    this.text = source.text();
    this.newline = text.contains("\r\n") ? "\r\n" : "\n";
    if (!(field(Document.compose(source), "tables").map(NodeTuple::getValueNode).orElse(null)
            instanceof SequenceNode list)
        || list.getFlowStyle() == FlowStyle.FLOW) {
      throw new Refusal(
          "The file's tables are not a list with a dash before each entry.", "Write them so.");
    }
    this.tables = list;
  }

  /** Adds an entry, whose dash is indented by two, after the last one. */
  String addEntry(String entry) {
    String indent = " ".repeat(tables.getStartMark().getColumn());
    // Comments that are indented past the dash belong to the last entry.
    Matcher comments =
        Pattern.compile("(?:\\s*\\n)?" + indent + " +#.*(?:\\r?\\n|\\z)").matcher(text);
    int at = endOfLines(tables);
    while (comments.region(at, text.length()).lookingAt()) {
      at = comments.end();
    }
    return insertLines(at, entry.lines().map(line -> indent + line.substring(2)));
  }

  String insertLines(int at, Stream<String> lines) {
    return replace(
        at,
        at,
        (text.charAt(at - 1) == '\n' ? "" : newline)
            + lines.map(line -> line + newline).collect(joining()));
  }

  static Optional<NodeTuple> field(Node map, String key) {
    return map instanceof MappingNode fields
        ? fields.getValue().stream()
            .filter(
                field ->
                    field.getKeyNode() instanceof ScalarNode name
                        && name.getValue().equalsIgnoreCase(key))
            .findFirst()
        : Optional.empty();
  }

  /** Where the line after a node's last value starts. */
  int endOfLines(Node node) {
    int lineEnd = text.indexOf('\n', end(node) - 1);
    return lineEnd < 0 ? text.length() : lineEnd + 1;
  }

  /** A block's own end mark lies past the comments after it, and an alias's lies at its anchor. */
  int end(Node node) {
    if (!(node instanceof CollectionNode<?> block) || block.getFlowStyle() == FlowStyle.FLOW) {
      return index(node.getEndMark());
    }
    return children(node).mapToInt(this::end).max().orElseThrow();
  }

  static Stream<Node> children(Node collection) {
    return collection instanceof MappingNode map
        ? map.getValue().stream()
            .flatMap(field -> Stream.of(field.getKeyNode(), field.getValueNode()))
        : ((SequenceNode) collection).getValue().stream();
  }

  int index(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  String replace(int from, int to, String with) {
    return text.substring(0, from) + with + text.substring(to);
  }
}
