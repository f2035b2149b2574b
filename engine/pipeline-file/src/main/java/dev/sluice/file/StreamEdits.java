package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.problem.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

/**
 * A pipeline file's text with one stream changed. It edits the text and does not print the YAML
 * anew, so every other line and comment stays as it is.
 */
public final class StreamEdits {
  private final String text;
  private final String newline;
  private final SequenceNode tables;

  private StreamEdits(Source source) {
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

  /** Takes a file that has no problems. */
  public static StreamEdits of(Path file) {
    return new StreamEdits(Source.read(file));
  }

  /** Adds what {@link StreamLine#yaml} gives after the last entry. */
  public String add(String entry) {
    String indent = " ".repeat(tables.getStartMark().getColumn());
    // Comments that are indented past the dash belong to the last entry.
    Matcher comments =
        Pattern.compile("(?:\\s*\\n)?" + indent + " +#.*(?:\\r?\\n|\\z)").matcher(text);
    int at = endOfLines(tables);
    while (comments.region(at, text.length()).lookingAt()) {
      at = comments.end();
    }
    return text.substring(0, at)
        + (text.charAt(at - 1) == '\n' ? "" : newline)
        + entry.lines().map(line -> indent + line.substring(2) + newline).collect(joining())
        + text.substring(at);
  }

  public String setDeployed(String stream, boolean deployed) {
    MappingNode entry = entry(stream);
    Optional<Node> flag = field(entry, "deployed").map(NodeTuple::getValueNode);
    if (flag.isPresent()) {
      return replace(
          index(flag.get().getStartMark()), index(flag.get().getEndMark()), "" + deployed);
    }
    if (deployed) {
      return text;
    }
    Mark name = field(entry, "name").orElseThrow().getKeyNode().getStartMark();
    boolean flow = entry.getFlowStyle() == FlowStyle.FLOW;
    return replace(
        index(name),
        index(name),
        "deployed: false" + (flow ? ", " : newline + " ".repeat(name.getColumn())));
  }

  /** Lines that hold nothing but a comment stay. */
  public String remove(String stream) {
    MappingNode entry = entry(stream);
    if (tables.getValue().size() == 1) {
      throw new Refusal(
          stream + " is the file's only entry.", "Undeploy it, or create another first.");
    }
    int start = text.lastIndexOf('\n', index(entry.getStartMark())) + 1;
    while (!text.startsWith("-", start + tables.getStartMark().getColumn())) {
      start = text.lastIndexOf('\n', start - 2) + 1;
    }
    int end = endOfLines(entry);
    return replace(
        start,
        end,
        text.substring(start, end)
            .lines()
            .filter(line -> line.stripLeading().startsWith("#"))
            .map(line -> line + newline)
            .collect(joining()));
  }

  private MappingNode entry(String stream) {
    List<String> names = new ArrayList<>();
    for (Node entry : tables.getValue()) {
      if (field(entry, "name").map(NodeTuple::getValueNode).orElse(null)
          instanceof ScalarNode name) {
        if (name.getValue().strip().equalsIgnoreCase(stream)) {
          return (MappingNode) entry;
        }
        names.add(name.getValue());
      }
    }
    throw new Refusal(
        "The file has no stream " + stream + ".",
        names.isEmpty()
            ? "Give an entry a name, or use sluice stream create."
            : Spelling.hint(stream, names));
  }

  private static Optional<NodeTuple> field(Node map, String key) {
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
  private int endOfLines(Node node) {
    int lineEnd = text.indexOf('\n', end(node) - 1);
    return lineEnd < 0 ? text.length() : lineEnd + 1;
  }

  /** A block's own end mark lies past the comments after it, and an alias's lies at its anchor. */
  private int end(Node node) {
    if (!(node instanceof CollectionNode<?> block) || block.getFlowStyle() == FlowStyle.FLOW) {
      return index(node.getEndMark());
    }
    Stream<Node> children =
        node instanceof MappingNode map
            ? map.getValue().stream()
                .flatMap(field -> Stream.of(field.getKeyNode(), field.getValueNode()))
            : ((SequenceNode) node).getValue().stream();
    return children.mapToInt(this::end).max().orElseThrow();
  }

  private int index(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private String replace(int from, int to, String with) {
    return text.substring(0, from) + with + text.substring(to);
  }
}
