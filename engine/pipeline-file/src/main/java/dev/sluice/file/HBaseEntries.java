package dev.sluice.file;

import dev.sluice.core.hbase.Counters;
import dev.sluice.core.pipeline.HBaseAccess;
import dev.sluice.core.pipeline.HBaseOptions;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code hbase} section of a file, and the keys of the entries that write there.
 *
 * @param access absent where the file has no such section
 */
record HBaseEntries(@Nullable HBaseAccess access) {
  static final List<String> KEYS = List.of("site", "principal", "keytab");
  private static final List<String> ENTRY_KEYS = List.of("family", "cells", "counters");
  private static final String SCHEME = "hbase:";
  private static final String SITE_EXAMPLE = "/etc/hbase/conf/hbase-site.xml";

  static HBaseEntries of(Section file, Variables variables) {
    return new HBaseEntries(
        file.optional("hbase")
            .map(
                value ->
                    Section.of(value, "hbase.", KEYS)
                        .map(section -> access(section, variables))
                        .orElse(new HBaseAccess("", "", "")))
            .orElse(null));
  }

  static boolean namesTable(String text) {
    return text.toLowerCase(Locale.ROOT).startsWith(SCHEME);
  }

  /** Refuses HBase's keys in an entry with another kind of target. */
  static void refuseKeys(Section entry) {
    ENTRY_KEYS.stream()
        .flatMap(key -> entry.optional(key).stream())
        .forEach(
            value -> value.refuse(value.name() + " needs hbase:TABLE under to.", "Remove it."));
  }

  /** The rules with one more for each counter. */
  static RuleSet counting(Section entry, RuleSet rules, Map<String, Integer> lines) {
    Optional<Value> counters = entry.optional("counters");
    if (counters.isEmpty()) {
      return rules;
    }
    List<Rule> set = new ArrayList<>(rules.set());
    set.removeIf(rule -> Counters.isCounter(rule.name()));
    Section.entries(counters.get(), "counters.")
        .forEach(
            (name, value) -> {
              String rule = Counters.PREFIX + name;
              lines.put("set." + rule, value.line());
              word(value, "The name of a counter", name)
                  .flatMap(valid -> RuleText.read(value))
                  .ifPresent(text -> set.add(new Rule(rule, text)));
            });
    return new RuleSet(rules.keep(), List.copyOf(set), rules.omit());
  }

  /** Whether two entries write one table, or one writes where the other's counts would go. */
  static boolean clash(TableEntry one, TableEntry other) {
    return tables(one).anyMatch(table -> tables(other).anyMatch(table::equals));
  }

  Optional<Sink> sink(Section entry, Value to, String text, TableName source) {
    String table = text.substring(SCHEME.length()).strip().replaceFirst("^default:", "");
    if (!table.matches("(\\w{1,64}:)?\\w[\\w.-]{0,127}") || table.startsWith(SCHEME)) {
      return to.refuse(
          "to does not name an HBase table of yours.",
          "Write hbase:TABLE or hbase:NAMESPACE:TABLE, with A to Z, a to z, digits and _.");
    }
    if (access == null) {
      return to.refuse(
          "to names an HBase table, and the file names no HBase.",
          "Add hbase: {site: " + SITE_EXAMPLE + "}.");
    }
    if (TablePattern.isPattern(source)) {
      return to.refuse(
          "Shards cannot be merged into HBase.",
          "Merge them into a table, and let another pipeline send that to HBase.");
    }
    String family =
        entry
            .optional("family")
            .flatMap(value -> value.text().flatMap(name -> word(value, "family", name)))
            .orElse("cf");
    return Optional.of(
        new Sink(Sink.Kind.HBASE, table, new HBaseOptions(access, family, cells(entry))));
  }

  private static List<String> cells(Section entry) {
    Optional<Value> cells = entry.optional("cells");
    List<Value> items = cells.map(list -> list.items("A column of cells")).orElse(List.of());
    if (cells.isPresent() && items.isEmpty()) {
      cells.get().refuse("cells is empty.", "Name a column, or remove it to write them all.");
    }
    return items.stream().flatMap(item -> item.text().stream()).toList();
  }

  private static HBaseAccess access(Section section, Variables variables) {
    boolean signsIn =
        section.optional("principal").isPresent() || section.optional("keytab").isPresent();
    return new HBaseAccess(
        written(section.required("site", SITE_EXAMPLE), variables),
        signsIn ? written(section.required("principal", "sluice@EXAMPLE.COM"), variables) : "",
        signsIn ? written(section.required("keytab", "/etc/sluice.keytab"), variables) : "");
  }

  private static String written(Optional<Value> value, Variables variables) {
    return value.flatMap(variables::setting).map(Setting::written).orElse("");
  }

  private static Optional<String> word(Value value, String what, String name) {
    return name.matches("\\w{1,48}")
        ? Optional.of(name)
        : value.refuse(
            what + " is not one word.", "Use at most 48 of A to Z, a to z, digits and _.");
  }

  private static Stream<String> tables(TableEntry entry) {
    Sink sink = entry.sink();
    return sink == null || sink.hbase() == null
        ? Stream.empty()
        : Stream.of(sink.name(), Counters.tableOf(sink.name()));
  }
}
