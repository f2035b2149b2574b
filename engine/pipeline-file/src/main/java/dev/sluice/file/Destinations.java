package dev.sluice.file;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the {@code to} of each entry of one file. */
record Destinations(String pipeline, boolean hasKafka, HBaseEntries hbase) {
  private static final String KAFKA = "kafka:";

  /** A target table, which for a sink is its mirror. */
  record Destination(TableName table, @Nullable Sink sink) {}

  Optional<Destination> read(Section entry, Value to, TableName source) {
    return to.text().flatMap(text -> read(entry, to, text, source));
  }

  static boolean namesTopic(String text) {
    return text.toLowerCase(Locale.ROOT).startsWith(KAFKA);
  }

  /** The topic of {@code kafka:TOPIC}. */
  Optional<String> topic(Value value, String text) {
    String topic = text.substring(KAFKA.length()).strip();
    if (!topic.matches("[A-Za-z0-9._-]{1,249}") || topic.startsWith("sluice.")) {
      return value.refuse(
          value.name() + " does not name a topic of yours.",
          "Write kafka:TOPIC with A to Z, a to z, digits, ., _ and -. Topics that start with sluice. are Sluice's own.");
    }
    return hasKafka
        ? Optional.of(topic)
        : value.refuse(
            value.name() + " names a topic, and the file names no Kafka that others can reach.",
            "Add kafka: {bootstrap-servers: HOST:PORT}.");
  }

  private Optional<Destination> read(Section entry, Value to, String text, TableName source) {
    if (HBaseEntries.namesTable(text)) {
      return hbase.sink(entry, to, text, source).map(sink -> mirrored(sink, source));
    }
    HBaseEntries.refuseKeys(entry);
    if (text.equalsIgnoreCase("log")) {
      return Optional.of(mirrored(new Sink(Sink.Kind.LOG, ""), source));
    }
    if (namesTopic(text)) {
      return topic(to, text).map(topic -> mirrored(new Sink(Sink.Kind.KAFKA, topic), source));
    }
    return TableEntries.table(to, text)
        .flatMap(
            table ->
                TablePattern.isPattern(table)
                    ? to.refuse(
                        "to holds a *, which only from may.",
                        "Name the one table that the shards are merged into.")
                    : Optional.of(new Destination(table, null)));
  }

  private Destination mirrored(Sink sink, TableName source) {
    return new Destination(sink.mirror(pipeline, source), sink);
  }
}
