package dev.sluice.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.store.RowStoreType;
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
    StoreType store =
        stores.keySet().stream()
            .filter(type -> type.scheme().equalsIgnoreCase(parts[0]))
            .findFirst()
            .orElse(null);
    refuseOthersKeys(entry, store);
    if (store instanceof RowStoreType && TablePattern.isPattern(source)) {
      return to.refuse(
          "Shards cannot be merged into " + store.form() + ".",
          "Merge them into a table, add a view that selects from it, and send that view.");
    }
    if (store != null) {
      SinkSettings settings = requireNonNull(stores.get(store));
      Map<RuleSet.Rule, Integer> added = settings.addedRules(entry);
      return settings
          .sink(entry, to, parts.length == 1 ? "" : parts[1].strip(), source)
          .map(sink -> new Destination(Stores.mirror(sink, pipeline, source), sink, added));
    }
    return TableEntries.table(to, text)
        .flatMap(
            table ->
                TablePattern.isPattern(table)
                    ? keepingApart(to, table, source)
                    : Optional.of(table))
        .map(table -> new Destination(table, null, Map.of()));
  }

  /** Refuses the keys that belong only to other stores than the entry's own. */
  private void refuseOthersKeys(Section entry, @Nullable StoreType own) {
    stores.keySet().stream()
        .flatMap(type -> type.entryKeys().stream())
        .distinct()
        .filter(key -> own == null || !own.entryKeys().contains(key))
        .forEach(
            key ->
                entry
                    .optional(key)
                    .ifPresent(
                        value ->
                            value.refuse(
                                value.name()
                                    + " needs "
                                    + stores.keySet().stream()
                                        .filter(type -> type.entryKeys().contains(key))
                                        .map(StoreType::form)
                                        .collect(joining(" or "))
                                    + " under to.",
                                "Remove it.")));
  }

  /** Reads a {@code dropped-to}. It has a {@code *} if the entry's {@code to} has one. */
  Optional<TableName> dropped(Value value, TableName source, boolean apart, @Nullable Sink sink) {
    if (Stores.holdsRows(sink)) {
      return value.refuse(
          "dropped-to does not go with " + sink + ".", "Give it to an entry whose to is a table.");
    }
    return value
        .text()
        .flatMap(text -> TableEntries.table(value, text))
        .flatMap(
            table ->
                apart
                    ? keepingApart(value, table, source)
                    : TablePattern.isPattern(table)
                        ? value.refuse("dropped-to holds a *, and to does not.", "Name one table.")
                        : Optional.of(table));
  }

  /** A target's pattern must give each of the source's tables a name of its own. */
  private static Optional<TableName> keepingApart(Value value, TableName target, TableName source) {
    TablePattern from = new TablePattern(source);
    TablePattern to = new TablePattern(target);
    if (!TablePattern.isPattern(source)) {
      return value.refuse(
          value.name() + " holds a *, and from does not.",
          "Name one table, or put a * in from too.");
    }
    if (from.tableVaries() && !to.tableVaries()) {
      return value.refuse(
          value.name() + " would give several tables one name.",
          "Put a * for the table's own name, as in clean.* or clean.*_copy.");
    }
    return from.databaseVaries() && !to.databaseVaries()
        ? value.refuse(
            value.name() + " would put the tables of several databases in one.",
            "Put a * for the database's own name, as in \"*_clean.*\". To merge shards, give each table an entry.")
        : Optional.of(target);
  }
}
