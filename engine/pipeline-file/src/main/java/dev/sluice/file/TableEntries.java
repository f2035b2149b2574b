package dev.sluice.file;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Descent;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableApi;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.TableName;
import dev.sluice.store.StoreType;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the list under {@code tables}. */
final class TableEntries {
  static final List<String> KEYS =
      Stream.of(
              Stream.of(
                  "name",
                  "from",
                  "select",
                  "to",
                  "except",
                  "keep",
                  "set",
                  "mask",
                  "only",
                  "omit",
                  "rename",
                  "one-per",
                  "prefer",
                  "deletes",
                  "dropped-to",
                  "admit",
                  "key",
                  "unique-across-shards",
                  "columns",
                  "start"),
              Stores.all().stream().flatMap(type -> type.entryKeys().stream()),
              Stream.of("adopt", "deployed", "api", "insert-as"))
          .flatMap(keys -> keys)
          .distinct()
          .toList();

  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][\\w+-]*:");

  /** An entry, and whether it is to run. */
  record Listed(TableEntry entry, boolean deployed) {}

  private TableEntries() {}

  /** The entries that have a usable {@code from} and {@code to}, without their unreadable rules. */
  static List<Listed> read(Value tables, TableApis apis, Destinations destinations) {
    List<Value> items = tables.items("An entry of tables");
    if (items.isEmpty()) {
      tables.refuse("tables is empty.", "Add an entry, as in `- {from: raw.t, to: clean.t}`.");
    }
    List<Listed> entries = new ArrayList<>();
    for (Value item : items) {
      Section.of(item, "", KEYS)
          .flatMap(section -> entry(section, item.line(), apis, destinations))
          .ifPresent(listed -> add(listed, entries, tables.problems()));
    }
    return entries;
  }

  /** Compares names exactly, since only the server knows whether it ignores their letter case. */
  private static void add(Listed listed, List<Listed> entries, Problems problems) {
    TableEntry entry = listed.entry;
    if (feeds(entry, entry)) {
      problems.add(
          entry.lineOf("to"),
          entry.source() + " is both the source and the target.",
          "Choose another topic under to.");
    }
    for (Listed earlier : entries) {
      TableEntry first = earlier.entry;
      if (entry.isPattern() ? entry.name().equals(first.name()) : entry.hasTargetOf(first)) {
        problems.add(
            entry.lineOf("to"),
            entry.destination()
                + " is already the target of the entry on line "
                + first.line()
                + ".",
            "Give each entry a target table of its own.");
        return;
      }
      Optional<Problem> clash = clash(entry.sink(), first.sink());
      if (clash.isPresent()) {
        problems.add(
            entry.lineOf("to"),
            "This entry and the one on line " + first.line() + " " + clash.get().cause() + ".",
            clash.get().remedy());
        return;
      }
      if (feeds(entry, first) || feeds(first, entry)) {
        problems.add(
            entry.line(),
            "This entry and the one on line " + first.line() + " write and read one topic.",
            "Choose another topic to write.");
      }
      if (entry.stream() != null && entry.stream().equalsIgnoreCase(first.stream())) {
        problems.add(
            entry.lineOf("name"),
            "The name "
                + entry.stream()
                + " is already given on line "
                + first.lineOf("name")
                + ".",
            "Give each entry a name of its own.");
      }
    }
    entries.add(listed);
  }

  private static Optional<Problem> clash(@Nullable Sink one, @Nullable Sink other) {
    return one != null && other != null && one.scheme().equals(other.scheme())
        ? Stores.of(one).clash(one, other)
        : Optional.empty();
  }

  private static RuleSet adding(
      Map<Rule, Integer> added, RuleSet rules, Map<String, Integer> lines) {
    List<Rule> set = new ArrayList<>(rules.set());
    added.forEach(
        (rule, line) -> {
          set.removeIf(own -> own.name().equalsIgnoreCase(rule.name()));
          set.add(rule);
          lines.put("set." + rule.name(), line);
        });
    return rules.withExpressions(rules.keep(), List.copyOf(set));
  }

  private static boolean feeds(TableEntry writer, TableEntry reader) {
    return writer.sink() != null && writer.destination().equals(reader.source());
  }

  private static Optional<Listed> entry(
      Section section, int line, TableApis apis, Destinations destinations) {
    Map<String, Integer> lines = new HashMap<>();
    for (String key : KEYS) {
      section.optional(key).ifPresent(value -> lines.put(key, value.line()));
    }
    EntryRules parts = new EntryRules(section, lines);
    boolean apart =
        section
            .optional("to")
            .flatMap(Value::text)
            .filter(text -> !SCHEME.matcher(text).lookingAt() && Glob.isPattern(text))
            .isPresent();
    ViewKeys views = new ViewKeys(section, parts);
    Optional<Origins.From> from =
        section.optional("select").isPresent()
            ? views.select()
            : section
                .required("from", "raw.t_user")
                .flatMap(
                    value -> new Origins(destinations.file(), parts, apart).read(section, value));
    TableName source = from.map(Origins.From::table).orElse(new TableName("", ""));
    Optional<Destinations.Destination> to =
        section
            .required("to", "clean.t_user")
            .flatMap(value -> destinations.read(section, value, source));
    RuleSet rules = parts.read();
    List<String> admit = parts.names("admit", "name");
    List<String> key = parts.names("key", "column");
    TableName droppedTo =
        section
            .optional("dropped-to")
            .flatMap(
                value ->
                    destinations.dropped(
                        value, source, apart, to.map(Destinations.Destination::sink).orElse(null)))
            .orElse(null);
    if (!rules.mask().isEmpty() && destinations.file().optional("mask-key").isEmpty()) {
      section
          .optional("mask")
          .orElseThrow()
          .refuse(
              "mask needs a mask-key.",
              "Make a secret with `openssl rand -hex 16`, export it as SLUICE_MASK_KEY, and add `mask-key: ${SLUICE_MASK_KEY}` at the top of the file.");
    }
    boolean adopt = section.optional("adopt").flatMap(Value::flag).orElse(false);
    TableApi api = apis.read(section).orElse(null);
    boolean deployed = section.optional("deployed").flatMap(Value::flag).orElse(true);
    Optional<Value> name =
        section.optional("deployed").isPresent()
            ? section.required("name", "users")
            : section.optional("name");
    String stream = name.flatMap(TableEntries::streamName).orElse(null);
    if (from.isEmpty() || to.isEmpty()) {
      return Optional.empty();
    }
    Origin origin = from.get().origin();
    RuleSet all = Origins.marking(origin, adding(to.get().addedRules(), rules, lines));
    return Optional.of(
        new Listed(
            new TableEntry(
                source,
                origin,
                to.get().table(),
                to.get().sink(),
                all,
                admit,
                key,
                droppedTo,
                views.onePer(origin, to.get()).orElse(null),
                adopt,
                api,
                stream,
                line,
                Map.copyOf(lines),
                Descent.of(all)),
            deployed));
  }

  private static Optional<String> streamName(Value value) {
    return value
        .text()
        .flatMap(
            name ->
                name.matches("[\\p{L}\\p{N}_-]{1,64}")
                    ? Optional.of(name)
                    : value.refuse(
                        "name is not one word.", "Use at most 64 letters, digits, _ and -."));
  }

  static Optional<TableName> table(Value value, String text) {
    Matcher scheme = SCHEME.matcher(text);
    if (scheme.lookingAt()) {
      return value.refuse(
          "%s starts with %s, which is no kind of table that Sluice knows."
              .formatted(value.name(), scheme.group()),
          "Write database.table. from also takes kafka:TOPIC, and to takes "
              + Stores.all().stream().map(StoreType::form).collect(joining(", "))
              + ". Put backticks around a database whose name holds a colon.");
    }
    return TableName.parse(text)
        .or(
            () ->
                value.refuse(
                    value.name() + " does not name a table with its database.",
                    "Write it as database.table, with backticks around a part that holds a dot."));
  }
}
