package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.problem.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * A pipeline file's text with one stream changed. It edits the text and does not print the YAML
 * anew, so every other line and comment stays as it is.
 */
public final class StreamEdits {
  private final FileText file;

  private StreamEdits(Source source) {
    this.file = new FileText(source);
  }

  /** Takes a file that has no problems. */
  public static StreamEdits of(Path file) {
    return new StreamEdits(Source.read(file));
  }

  /** Adds what {@link StreamLine#yaml} gives after the last entry. */
  public String add(String entry) {
    return file.addEntry(entry);
  }

  public String setDeployed(String stream, boolean deployed) {
    MappingNode entry = entry(stream);
    Optional<Node> flag = FileText.field(entry, "deployed").map(NodeTuple::getValueNode);
    if (flag.isPresent()) {
      return file.replace(
          file.index(flag.get().getStartMark()),
          file.index(flag.get().getEndMark()),
          "" + deployed);
    }
    if (deployed) {
      return file.text;
    }
    Mark name = FileText.field(entry, "name").orElseThrow().getKeyNode().getStartMark();
    boolean flow = entry.getFlowStyle() == FlowStyle.FLOW;
    return file.replace(
        file.index(name),
        file.index(name),
        "deployed: false" + (flow ? ", " : file.newline + " ".repeat(name.getColumn())));
  }

  /** Lines that hold nothing but a comment stay. */
  public String remove(String stream) {
    MappingNode entry = entry(stream);
    if (file.tables.getValue().size() == 1) {
      throw new Refusal(
          stream + " is the file's only entry.", "Undeploy it, or create another first.");
    }
    int start = file.text.lastIndexOf('\n', file.index(entry.getStartMark())) + 1;
    while (!file.text.startsWith("-", start + file.tables.getStartMark().getColumn())) {
      start = file.text.lastIndexOf('\n', start - 2) + 1;
    }
    int end = file.endOfLines(entry);
    return file.replace(
        start,
        end,
        file.text
            .substring(start, end)
            .lines()
            .filter(line -> line.stripLeading().startsWith("#"))
            .map(line -> line + file.newline)
            .collect(joining()));
  }

  private MappingNode entry(String stream) {
    List<String> names = new ArrayList<>();
    for (Node entry : file.tables.getValue()) {
      if (FileText.field(entry, "name").map(NodeTuple::getValueNode).orElse(null)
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
}
