package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The changed rows of one source, as the values by which the rows that depend on them are found.
 * Rows of one tag are committed together, so a tag that is visible is complete.
 */
record Queue(String name, Source source, List<Field> columns, Kind kind) {
  /** What a queue must be told of a changed row. */
  enum Kind {
    /** Its old and new values. The two cancel if they are equal in all used columns. */
    VERSIONS,
    /** Its old and new values, each exactly once, since they are summed. */
    DIFFERENCES,
    /** Only the key of a group that has been touched. */
    GROUPS
  }

  String table() {
    return "sluice." + name;
  }

  /** The queue's name for one of the source's columns. */
  String column(Field field) {
    return "c" + columns.indexOf(field);
  }

  Program.Table definition() {
    return new Program.Table(
        name,
        Streams.concat(
                Stream.of(dialect().queueColumns()),
                columns.stream()
                    .map(field -> dialect().definition(field.as(column(field), true, false))),
                Stream.of("PRIMARY KEY (_tag, _n)"))
            .toList(),
        List.of(),
        "");
  }

  /** As {@link Program.Input} has it. */
  String capture() {
    return into(
        kind == Kind.VERSIONS
            ? dialect()
                .values()
                .unhex(
                    dialect()
                        .values()
                        .digest(List.copyOf(source.used()), field -> "s." + dialect().name(field)))
            : "NULL",
        "s");
  }

  /** Queues the source's rows that a FROM clause finds. */
  String add(String from) {
    return into("NULL", source.alias()) + "1" + from;
  }

  /** The start of a FROM clause: each taken value once, under the alias q. */
  String taken() {
    return taken(List.of());
  }

  /** As {@link #taken()}, for values that another collation may tell apart. */
  String takenExactly() {
    return taken(
        columns.stream()
            .filter(field -> field.collation() != null)
            .map(
                field ->
                    dialect().values().bytes().replace("_", column(field))
                        + " AS b"
                        + column(field))
            .toList());
  }

  /** The condition that some columns of an alias, in the order of the queue's own, equal q's. */
  String finds(String alias, List<Field> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                dialect()
                    .same(fields.get(i), alias + "." + dialect().name(fields.get(i)), "q.c" + i))
        .collect(joining(" AND "));
  }

  /** As {@link Program.Step} has it. */
  String shown() {
    return dialect().values().shown(columns, this::column);
  }

  private String taken(List<String> further) {
    return Stream.concat(columns.stream().map(this::column), further.stream())
        .collect(
            joining(
                ", ",
                " FROM (SELECT DISTINCT ",
                " FROM " + table() + " WHERE " + Program.TAKEN + ") q"));
  }

  private String into(String digest, String alias) {
    Map<String, String> values = new LinkedHashMap<>(dialect().stamp());
    values.put("_digest", digest);
    columns.forEach(field -> values.put(column(field), alias + "." + dialect().name(field)));
    return "INSERT INTO %s (%s, _sign) SELECT %s, "
        .formatted(table(), String.join(", ", values.keySet()), String.join(", ", values.values()));
  }

  private ViewDialect dialect() {
    return source.relation().dialect();
  }
}
