package dev.sluice.hbase;

import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.schema.TableName;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.Written;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code hbase} section of a file, and the keys of the entries that write there.
 *
 * @param access absent where the file has no such section
 */
public record HBaseSettings(@Nullable HBaseAccess access) implements SinkSettings {
  public static final List<String> KEYS = List.of("site", "principal", "keytab");

  static final String SCHEME = "hbase";
  private static final String SITE_EXAMPLE = "/etc/hbase/conf/hbase-site.xml";

  public static HBaseSettings of(Written.Keys file) {
    return new HBaseSettings(
        file.optional("hbase")
            .map(
                value ->
                    value
                        .section(KEYS)
                        .map(HBaseSettings::access)
                        .orElse(new HBaseAccess("", "", "")))
            .orElse(null));
  }

  /** Each counter is a rule. */
  @Override
  public Map<Rule, Integer> addedRules(Written.Keys entry) {
    Map<Rule, Integer> rules = new LinkedHashMap<>();
    entry
        .optional("counters")
        .ifPresent(
            counters ->
                counters
                    .entries()
                    .forEach(
                        (name, value) ->
                            word(value, "The name of a counter", name)
                                .flatMap(valid -> value.rule())
                                .ifPresent(
                                    text ->
                                        rules.put(
                                            new Rule(Counters.PREFIX + name, text),
                                            value.line()))));
    return rules;
  }

  @Override
  public Optional<Sink> sink(Written.Keys entry, Written to, String written, TableName source) {
    String table = written.replaceFirst("^default:", "");
    if (!table.matches("(\\w{1,64}:)?\\w[\\w.-]{0,127}") || table.startsWith(SCHEME + ":")) {
      return to.refuse(
          "to does not name an HBase table of yours.",
          "Write hbase:TABLE or hbase:NAMESPACE:TABLE, with A to Z, a to z, digits and _.");
    }
    if (access == null) {
      return to.refuse(
          "to names an HBase table, and the file names no HBase.",
          "Add hbase: {site: " + SITE_EXAMPLE + "}.");
    }

    String family =
        entry
            .optional("family")
            .flatMap(value -> value.text().flatMap(name -> word(value, "family", name)))
            .orElse("cf");
    return Optional.of(Sink.of(SCHEME, table, new HBaseOptions(access, family, cells(entry))));
  }

  private static List<String> cells(Written.Keys entry) {
    Optional<? extends Written> cells = entry.optional("cells");
    List<? extends Written> items =
        cells.stream().flatMap(list -> list.items("A column of cells").stream()).toList();
    if (cells.isPresent() && items.isEmpty()) {
      cells.get().refuse("cells is empty.", "Name a column, or remove it to write them all.");
    }
    return items.stream().flatMap(item -> item.text().stream()).toList();
  }

  private static HBaseAccess access(Written.Keys section) {
    boolean signsIn =
        section.optional("principal").isPresent() || section.optional("keytab").isPresent();
    return new HBaseAccess(
        written(section.required("site", SITE_EXAMPLE)),
        signsIn ? written(section.required("principal", "sluice@EXAMPLE.COM")) : "",
        signsIn ? written(section.required("keytab", "/etc/sluice.keytab")) : "");
  }

  private static String written(Optional<? extends Written> value) {
    return value.flatMap(Written::setting).map(Setting::written).orElse("");
  }

  private static Optional<String> word(Written value, String what, String name) {
    return name.matches("\\w{1,48}")
        ? Optional.of(name)
        : value.refuse(
            what + " is not one word.", "Use at most 48 of A to Z, a to z, digits and _.");
  }
}
