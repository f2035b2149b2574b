package dev.sluice.file;

import com.google.common.base.Splitter;
import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Origin;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads the keys of an entry that need more than one row at a time. */
record ViewKeys(Section entry, EntryRules parts) {
  private static final Set<String> BESIDE_SELECT =
      Set.of("name", "select", "to", "adopt", "deployed");
  private static final Pattern QUOTED =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|/\\*.*?\\*/");
  private static final Pattern LINE_COMMENT = Pattern.compile("#|--\\s");

  Optional<Origins.From> select() {
    TableEntries.KEYS.stream()
        .filter(key -> !BESIDE_SELECT.contains(key))
        .flatMap(key -> entry.optional(key).stream())
        .forEach(
            value ->
                value.refuse(
                    value.name() + " does not go with select.",
                    "Write it in the SELECT, or give it to the entry of a table that the SELECT reads."));
    return entry
        .optional("select")
        .flatMap(ViewKeys::sql)
        .map(sql -> new Origins.From(Origin.Select.SOURCE, Origin.Select.of(sql)));
  }

  Optional<OnePer> onePer(Origin origin, Destinations.Destination to) {
    Value value = entry.optional("one-per").orElse(null);
    Optional<Value> prefer = entry.optional("prefer");
    if (origin instanceof Origin.Select && to.sink() != null) {
      return entry
          .optional("to")
          .orElseThrow()
          .refuse(
              "A select writes a table.",
              "Name one under to, and add an entry from that table to " + to.sink() + ".");
    }
    if (value == null) {
      return prefer.flatMap(
          order ->
              order.refuse(
                  "prefer needs one-per.",
                  "Add the columns that tell duplicates, as in `one-per: email`."));
    }
    if (origin instanceof Origin.Each || to.sink() != null) {
      return value.refuse(
          "one-per needs one table under to.",
          "Give the table an entry of its own. A sink can then have that entry's target as its from.");
    }
    List<String> columns =
        parts.names("one-per", "column").stream()
            .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
            .toList();
    if (columns.isEmpty()) {
      return value.refuse(
          "one-per names no column.", "Name the columns that tell duplicates, or remove it.");
    }
    List<String> order =
        prefer.stream()
            .flatMap(list -> list.items("A term of prefer").stream())
            .flatMap(term -> sql(term).stream())
            .toList();
    return Optional.of(new OnePer(columns, String.join(", ", order), to.table()));
  }

  /**
   * YAML joins the lines of any scalar but a literal one, so a comment would swallow those after
   * it.
   */
  private static Optional<String> sql(Value value) {
    return RuleText.read(value)
        .flatMap(
            sql ->
                value.node() instanceof ScalarNode scalar
                        && scalar.getScalarStyle() != ScalarStyle.LITERAL
                        && LINE_COMMENT.matcher(QUOTED.matcher(sql).replaceAll("")).find()
                    ? value.refuse(
                        value.name()
                            + " has a comment that runs to the end of its line, and YAML joins its lines.",
                        "Start the text with | in place of >, or write the comment as /* ... */.")
                    : Optional.of(sql));
  }
}
