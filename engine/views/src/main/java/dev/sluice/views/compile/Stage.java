package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import dev.sluice.database.store.StoreSchema;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table that a view writes: its target, or a private one. */
final class Stage {
  private final Relation relation;
  private final Indexes indexes;
  private final List<Queue> readers = new ArrayList<>();

  /** Its steps can be written only once the later stages, which read it, are known. */
  private final List<Supplier<Program.Step>> steps = new ArrayList<>();

  Stage(Relation relation) {
    this.relation = relation;
    this.indexes =
        new Indexes(
            relation.dialect(),
            relation.fields().contains(Field.ID) ? List.of(Field.ID) : relation.key());
  }

  Relation relation() {
    return relation;
  }

  String table() {
    return relation.table();
  }

  boolean isTarget() {
    return table().equals(Program.TARGET);
  }

  Indexes indexes() {
    return indexes;
  }

  void readBy(Queue queue) {
    readers.add(queue);
  }

  List<String> captures(Queue.Kind... kinds) {
    return readers.stream()
        .filter(queue -> Arrays.asList(kinds).contains(queue.kind()))
        .map(Queue::capture)
        .toList();
  }

  /** A JOIN to its rows, under the alias s, that have a queue's taken values in some columns. */
  String joinedTo(Queue queue, List<Field> columns, boolean left) {
    ViewDialect dialect = relation.dialect();
    return dialect.join(
        left,
        table() + " s" + indexes.force(dialect.finding(columns)),
        "s",
        queue.finds("s", columns));
  }

  /** The start of an INSERT, up to its SELECT list. */
  String insert(Collection<Field> columns) {
    return columns.stream()
        .map(relation.dialect()::name)
        .collect(joining(", ", "INSERT INTO " + table() + " (", ") SELECT "));
  }

  /** Deletes those of its rows that a FROM clause finds. */
  String delete(String rows) {
    return relation.dialect().delete(table(), rows);
  }

  /** Adds a step that changes those of its rows that a FROM clause finds, or none. */
  void step(Queue queue, boolean whole, String rows, Supplier<List<String>> statements) {
    boolean writes = !rows.isEmpty();
    steps.add(
        () ->
            new Program.Step(
                queue.table(),
                whole,
                queue.shown(),
                rows,
                writes ? captures(Queue.Kind.VERSIONS, Queue.Kind.DIFFERENCES) : List.of(),
                writes && isTarget(),
                statements.get()));
  }

  List<Program.Step> steps() {
    return steps.stream().map(Supplier::get).toList();
  }

  Program.Table definition() {
    return new Program.Table(
        table().replace(StoreSchema.DATABASE + ".", ""),
        Stream.concat(
                relation.fields().stream().map(this::definition), Stream.of(indexes.primaryKey()))
            .toList(),
        indexes.others(),
        relation.label());
  }

  private String definition(Field field) {
    ViewDialect dialect = relation.dialect();
    return (isTarget() && field.hidden()
            ? dialect.hiddenDefinition(field)
            : dialect.definition(field))
        + (field.equals(Field.ID) ? dialect.numbering() : "");
  }
}
