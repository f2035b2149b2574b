package dev.sluice.file;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.store.TopicNames;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the {@code from} of an entry, and the keys that belong to its kind of source.
 *
 * @param apart whether the entry's {@code to} holds a {@code *}, which keeps its tables apart
 */
record Origins(Section file, EntryRules parts, boolean apart) {
  private static final String KAFKA = "kafka:";
  private static final RuleSet.Rule MARK =
      new RuleSet.Rule(Shard.COLUMN, "CONCAT(_database, '.', _table)");

  /** A source, and the name that stands for it where a table's is needed. */
  record From(TableName table, Origin origin) {}

  Optional<From> read(Section entry, Value from) {
    Optional<From> read = from.text().flatMap(text -> read(entry, from, text));
    read.map(From::origin)
        .ifPresent(
            origin -> {
              onlyIf(origin instanceof Origin.Table, entry, "api", "one table under from");
              onlyIf(
                  origin instanceof Origin.Shards,
                  entry,
                  "unique-across-shards",
                  "a pattern with a * under from, and none under to");
              onlyIf(
                  origin instanceof Origin.Each,
                  entry,
                  "except",
                  "a pattern with a * under both from and to");
              onlyIf(
                  !(origin instanceof Origin.Each),
                  entry,
                  "key",
                  "one table or its shards under from");
              onlyIf(!(origin instanceof Origin.Topic), entry, "deletes", "a table under from");
              onlyIf(origin instanceof Origin.Topic, entry, "columns", "kafka:TOPIC under from");
              onlyIf(origin instanceof Origin.Topic, entry, "start", "kafka:TOPIC under from");
            });
    return read;
  }

  /** Adds Sluice's own shard column to the rules, where the key does not identify a row's shard. */
  static RuleSet marking(Origin origin, RuleSet rules) {
    if (!(origin instanceof Origin.Shards shards && shards.uniqueKeys())) {
      return rules;
    }
    Stream<RuleSet.Rule> own =
        rules.set().stream().filter(rule -> !rule.name().equalsIgnoreCase(MARK.name()));
    return rules.withExpressions(rules.keep(), Stream.concat(own, Stream.of(MARK)).toList());
  }

  private Optional<From> read(Section entry, Value from, String text) {
    if (text.toLowerCase(Locale.ROOT).startsWith(KAFKA)) {
      Optional<List<Column>> columns =
          entry.required("columns", "{name: varchar(20), age: int}").map(DeclaredColumns::read);
      boolean fromNow = entry.optional("start").flatMap(Origins::startsNow).orElse(false);
      return TopicNames.check(file, from, text.substring(KAFKA.length()).strip())
          .flatMap(
              topic ->
                  columns.map(
                      declared ->
                          new From(
                              new TableName("kafka", topic),
                              new Origin.Topic(topic, declared, fromNow))));
    }
    boolean uniqueKeys = entry.optional("unique-across-shards").flatMap(Value::flag).orElse(false);
    return TableEntries.table(from, text)
        .map(
            table ->
                new From(
                    table,
                    !TablePattern.isPattern(table)
                        ? new Origin.Table()
                        : apart
                            ? new Origin.Each(
                                new TablePattern(table), parts.names("except", "table"))
                            : new Origin.Shards(new TablePattern(table), uniqueKeys, List.of())));
  }

  private static Optional<Boolean> startsNow(Value start) {
    return start
        .text()
        .flatMap(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "beginning" -> Optional.of(false);
                  case "now" -> Optional.of(true);
                  default ->
                      start.refuse("start is neither beginning nor now.", "Write one of the two.");
                });
  }

  private static void onlyIf(boolean fits, Section entry, String key, String source) {
    if (!fits) {
      entry
          .optional(key)
          .ifPresent(value -> value.refuse(key + " needs " + source + ".", "Remove it."));
    }
  }
}
