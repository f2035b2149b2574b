package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import dev.sluice.views.bind.Source;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.List;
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

  private static final String STAMP = "@tag, UUID_SHORT(), UNIX_TIMESTAMP(), ";

  String table() {
    return "sluice." + name;
  }

  /** The queue's name for one of the source's columns. */
  String column(Field field) {
    return "c" + columns.indexOf(field);
  }

  String definition() {
    return columns.stream()
        .map(field -> field.as(column(field), true, false).definition())
        .collect(
            joining(
                ", ",
                "(_tag BIGINT UNSIGNED NOT NULL, _n BIGINT UNSIGNED NOT NULL, _at INT UNSIGNED NOT NULL, _sign TINYINT NOT NULL, _digest BINARY(32), ",
                ", PRIMARY KEY (_tag, _n))"));
  }

  /** As {@link Program.Input} has it. */
  String capture() {
    return into(
        kind == Kind.VERSIONS
            ? "UNHEX("
                + Field.digest(
                    source.used().stream()
                        .map(field -> field.fingerprint("s." + field.sql()))
                        .toList())
                + ")"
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
            .map(field -> "CAST(" + column(field) + " AS BINARY) b" + column(field))
            .toList());
  }

  /** The condition that some columns of an alias, in the order of the queue's own, equal q's. */
  String finds(String alias, List<Field> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                alias
                    + "."
                    + fields.get(i).sql()
                    + (columns.get(i).nullable() ? " <=> " : " = ")
                    + "q.c"
                    + i)
        .collect(joining(" AND "));
  }

  /** As {@link Program.Step} has it. */
  String shown() {
    return Field.shown(columns, this::column);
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
    return "INSERT INTO %s (_tag, _n, _at, _digest, %s, _sign) SELECT %s%s, %s, "
        .formatted(
            table(),
            columns.stream().map(this::column).collect(joining(", ")),
            STAMP,
            digest,
            columns.stream().map(field -> alias + "." + field.sql()).collect(joining(", ")));
  }
}
