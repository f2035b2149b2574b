package dev.sluice.file;

import com.google.common.collect.Maps;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.StoreType;
import dev.sluice.store.Stores;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the {@code to} of each entry of one file. */
final class Destinations {
  private final String pipeline;
  private final Section file;
  private final Map<StoreType, SinkSettings> stores;

  /**
   * A target table, which for a sink is its mirror.
   *
   * @param addedRules the set rules that its store adds, by their lines
   */
  record Destination(TableName table, @Nullable Sink sink, Map<RuleSet.Rule, Integer> addedRules) {}

  Destinations(String pipeline, Section file) {
    this.pipeline = pipeline;
    this.file = file;
    this.stores = Maps.toMap(Stores.all(), type -> type.settings(file));
  }

  Section file() {
    return file;
  }

  Optional<Destination> read(Section entry, Value to, TableName source) {
    return to.text().flatMap(text -> read(entry, to, text, source));
  }

  private Optional<Destination> read(Section entry, Value to, String text, TableName source) {
    String[] parts = text.split(":", 2);
    SinkSettings settings = null;
    for (StoreType type : stores.keySet()) {
      if (type.scheme().equalsIgnoreCase(parts[0])) {
        settings = stores.get(type);
      } else {
        type.entryKeys().stream()
            .flatMap(key -> entry.optional(key).stream())
            .forEach(
                value ->
                    value.refuse(
                        value.name() + " needs " + type.form() + " under to.", "Remove it."));
      }
    }
    if (settings != null) {
      Map<RuleSet.Rule, Integer> added = settings.addedRules(entry);
      return settings
          .sink(entry, to, parts.length == 1 ? "" : parts[1].strip(), source)
          .map(sink -> new Destination(Stores.mirror(sink, pipeline, source), sink, added));
    }
    return TableEntries.table(to, text)
        .flatMap(
            table ->
                TablePattern.isPattern(table)
                    ? to.refuse(
                        "to holds a *, which only from may.",
                        "Name the one table that the shards are merged into.")
                    : Optional.of(new Destination(table, null, Map.of())));
  }
}
