package dev.sluice.file;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.schema.Glob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads the rules of one entry, and notes the line of each. */
record EntryRules(Section entry, Map<String, Integer> lines) {
  RuleSet read() {
    return new RuleSet(
        rules(entry.optional("keep").map(EntryRules::conditions).orElse(Map.of()), "keep."),
        rules(named("set"), "set."),
        names("omit", "column"),
        only(),
        each("mask", (column, value) -> mask(value).map(mask -> new RuleSet.Masked(column, mask))),
        each(
            "rename",
            (column, value) ->
                newName(column, value).map(name -> new RuleSet.Renamed(column, name))),
        entry.optional("deletes").flatMap(EntryRules::deletes).orElse(null));
  }

  /** The list under a key, which holds names of this kind. */
  List<String> names(String key, String kind) {
    Map<String, String> names = new LinkedHashMap<>();
    for (Value item :
        entry.optional(key).map(list -> list.items("A " + kind + " of " + key)).orElse(List.of())) {
      item.text()
          .ifPresent(
              name -> {
                lines.putIfAbsent(key + "." + name, item.line());
                if (names.putIfAbsent(name.toLowerCase(Locale.ROOT), name) != null) {
                  item.refuse(key + " names " + name + " twice.", "Keep one of the two.");
                }
              });
    }
    return List.copyOf(names.values());
  }

  /** An empty list would otherwise let every column through. */
  private List<String> only() {
    List<String> only = names("only", "column");
    entry
        .optional("only")
        .filter(any -> only.isEmpty())
        .ifPresent(
            value ->
                value.refuse("only names no column.", "List the columns to copy, or remove it."));
    return only;
  }

  private Map<String, Value> named(String key) {
    return entry.optional(key).map(value -> Section.entries(value, key + ".")).orElse(Map.of());
  }

  private <T> List<T> each(String key, BiFunction<String, Value, Optional<T>> reader) {
    return each(named(key), key + ".", reader);
  }

  private <T> List<T> each(
      Map<String, Value> named, String prefix, BiFunction<String, Value, Optional<T>> reader) {
    List<T> read = new ArrayList<>();
    named.forEach(
        (name, value) -> {
          lines.put(prefix + name, value.line());
          reader.apply(name, value).ifPresent(read::add);
        });
    return List.copyOf(read);
  }

  private List<RuleSet.Rule> rules(Map<String, Value> named, String prefix) {
    return each(
        named,
        prefix,
        (name, value) -> RuleText.read(value).map(text -> new RuleSet.Rule(name, text)));
  }

  private static Map<String, Value> conditions(Value keep) {
    return keep.node() instanceof ScalarNode && !keep.isAbsent()
        ? Map.of("keep", keep)
        : Section.entries(keep, "keep.");
  }

  private static Optional<Mask> mask(Value value) {
    return value
        .text()
        .flatMap(
            text ->
                Stream.of(Mask.values())
                    .filter(mask -> mask.word().equalsIgnoreCase(text))
                    .findFirst()
                    .or(
                        () ->
                            value.refuse(
                                value.name() + " names no mask.",
                                Spelling.hint(
                                    text, Stream.of(Mask.values()).map(Mask::word).toList()))));
  }

  private static Optional<String> newName(String column, Value value) {
    return value
        .text()
        .flatMap(
            name ->
                Glob.isPattern(column + name)
                    ? value.refuse(value.name() + " holds a *.", "Rename each column by its name.")
                    : Optional.of(name));
  }

  private static Optional<RuleSet.Mode> deletes(Value value) {
    return value
        .text()
        .flatMap(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "mark" -> Optional.of(RuleSet.Mode.MARKING);
                  case "delete" -> Optional.empty();
                  default ->
                      value.refuse("deletes is neither mark nor delete.", "Write one of the two.");
                });
  }
}
