package dev.sluice.file;

import dev.sluice.core.pipeline.Spelling;
import dev.sluice.store.Written;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** A YAML map whose keys are fixed, and may be written in any letter case. */
final class Section implements Written.Keys {
  /**
   * Problems quote only keys of this form. Any other may be a password whose colon was left out.
   */
  private static final Pattern SAFE_TO_SHOW = Pattern.compile("[\\p{L}\\p{N}_.-]{1,64}");

  private final Value whole;
  private final Map<String, Value> values = new HashMap<>();

  private Section(Value whole) {
    this.whole = whole;
  }

  /**
   * Reads a map that may hold these keys.
   *
   * @param prefix goes before a key to name it in a problem
   */
  static Optional<Section> of(Value whole, String prefix, List<String> keys) {
    if (!whole.isMap()) {
      return whole.refuse(
          whole.name() + " must hold keys and their values.",
          "Write each as `key: value`, with a space after the colon. The keys are "
              + String.join(", ", keys)
              + ".");
    }
    Section section = new Section(whole);
    entries(whole, prefix).forEach((key, value) -> section.put(key, value, keys));
    return Optional.of(section);
  }

  /**
   * The entries of a map with free keys, in order. A repeated key is a problem, and so is a value
   * that a comma cut into several entries.
   */
  static Map<String, Value> entries(Value whole, String prefix) {
    Map<String, Value> entries = new LinkedHashMap<>();
    if (!(whole.node() instanceof MappingNode map)) {
      if (!whole.isAbsent()) {
        whole.refuse(
            whole.name() + " must hold names and their values.",
            "Write each on a line of its own, as `name: value`, with no dash before it.");
      }
      return entries;
    }
    Map<String, Integer> seen = new HashMap<>();
    String previous = "";
    for (NodeTuple tuple : map.getValue()) {
      String key = tuple.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
      Value value = whole.child(prefix + key, tuple.getKeyNode(), tuple.getValueNode());
      if (map.getFlowStyle() == FlowStyle.FLOW && value.isAbsent()) {
        entries.remove(previous);
        value.refuse(
            whole.name() + " has an entry with no value: between braces, a comma ends a value.",
            "Put a value that holds a comma in double quotes, and a space after each key's colon.");
      } else if (key.isBlank()) {
        value.refuse(whole.name() + " has an entry with no name.", "Write it as `name: value`.");
      } else if (seen.putIfAbsent(key.toLowerCase(Locale.ROOT), value.line()) != null) {
        value.refuse(
            "%s is given twice, first on line %d."
                .formatted(show(key), seen.get(key.toLowerCase(Locale.ROOT))),
            "Keep one of the two.");
      } else {
        entries.put(key, value);
        previous = key;
      }
    }
    return entries;
  }

  @Override
  public Optional<Value> optional(String key) {
    return Optional.ofNullable(values.get(key));
  }

  @Override
  public Optional<Value> required(String key, String example) {
    return optional(key)
        .or(
            () ->
                whole.refuse(
                    whole.name() + " has no " + key + ".",
                    "Add it, as in `" + key + ": " + example + "`."));
  }

  private void put(String key, Value value, List<String> keys) {
    String lower = key.toLowerCase(Locale.ROOT);
    if (keys.contains(lower)) {
      values.put(lower, value);
    } else {
      value.refuse(show(key) + " is unknown here.", Spelling.hint(key, keys));
    }
  }

  private static String show(String key) {
    return SAFE_TO_SHOW.matcher(key).matches() ? "The key " + key : "A key";
  }
}
