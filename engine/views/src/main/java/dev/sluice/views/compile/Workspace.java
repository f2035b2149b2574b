package dev.sluice.views.compile;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.IndexPart;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;

/** Collects the tables, queues and indexes of one view, and makes its {@link Program} of them. */
final class Workspace {
  private static final int MOST_QUEUES = 200;

  private final Typist typist;
  private final List<Relation> relations = new ArrayList<>();
  private final Map<Relation, TableName> inputs = new LinkedHashMap<>();
  private final Map<Relation, Stage> stages = new LinkedHashMap<>();
  private final List<Source> sources = new ArrayList<>();
  private final List<Queue> queues = new ArrayList<>();
  private final List<Queue> sweeps = new ArrayList<>();
  private final Set<Program.Lookup> lookups = new LinkedHashSet<>();
  private final List<Supplier<List<String>>> seeds = new ArrayList<>();
  private boolean loose;

  Workspace(Typist typist) {
    this.typist = typist;
  }

  ViewDialect dialect() {
    return typist.dialect();
  }

  Relation input(String label, Shape shape) {
    List<Field> key =
        shape.key().stream()
            .flatMap(
                name ->
                    shape.fields().stream().filter(field -> field.name().equalsIgnoreCase(name)))
            .toList();
    String table = dialect().base().name(shape.table());
    Relation relation =
        new Relation(dialect(), relations.size(), label, table, table, shape.fields(), key);
    relations.add(relation);
    inputs.put(relation, shape.table());
    return relation;
  }

  /** A new table. It gets a generated primary key if its own cannot be one. */
  Stage stage(Purpose purpose, List<Field> fields, List<Field> key) {
    List<Field> all = new ArrayList<>(fields);
    if (!all.contains(Field.ID)
        && (key.contains(Field.ID) || !Indexes.canBePrimary(key, dialect()))) {
      all.add(Field.ID);
    }
    String table =
        purpose.target() ? Program.TARGET : "sluice." + Program.OWN + "t" + stages.size();
    Relation relation =
        new Relation(
            dialect(),
            relations.size(),
            purpose.label(),
            table,
            Program.materialized(purpose.proof()),
            all,
            key);
    relations.add(relation);
    Stage stage = new Stage(relation);
    stages.put(relation, stage);
    return stage;
  }

  Source source(String name, Relation relation, boolean left) {
    Source source = new Source("t" + sources.size(), name, relation, left);
    sources.add(source);
    return source;
  }

  Queue queue(Source source, List<Field> columns, Queue.Kind kind) {
    if (queues.size() == MOST_QUEUES) {
      throw new Refusal(
          "The SELECT reads tables in more than 200 places.",
          "Split it into views that read each other.");
    }
    columns.forEach(source.used()::add);
    Queue queue = new Queue(Program.OWN + "q" + queues.size(), source, columns, kind);
    queues.add(queue);
    Optional.ofNullable(stages.get(source.relation())).ifPresent(stage -> stage.readBy(queue));
    return queue;
  }

  /** Has a build queue all rows of an input. A private table queues its own as they come. */
  void sweep(Queue queue) {
    if (isInput(queue.source().relation())) {
      sweeps.add(queue);
    }
  }

  boolean isInput(Relation relation) {
    return inputs.containsKey(relation);
  }

  void seed(Supplier<List<String>> statements) {
    seeds.add(statements);
  }

  /** Notes that the view picks one of several texts that are equal under their collation. */
  void loosen() {
    loose = true;
  }

  /** Makes sure that an index serves a SELECT's equalities on some columns of a relation. */
  void index(Relation relation, List<Field> columns) {
    indexParts(
        relation,
        dialect().linking(columns.containsAll(relation.key()) ? relation.key() : columns));
  }

  /** Makes sure that an index serves {@link Queue#finds} on a relation's key. */
  void indexKey(Relation relation) {
    indexParts(relation, dialect().finding(relation.key()));
  }

  private void indexParts(Relation relation, List<IndexPart> parts) {
    TableName input = inputs.get(relation);
    List<Field> columns = parts.stream().map(IndexPart::field).toList();
    if (input == null) {
      var unused = requireNonNull(stages.get(relation)).indexes().force(parts);
    } else if (!columns.equals(relation.key()) || columns.stream().anyMatch(dialect()::wraps)) {
      lookups.add(
          new Program.Lookup(
              input,
              parts.stream().anyMatch(IndexPart::wrapped)
                  ? List.of()
                  : columns.stream().map(Field::name).toList(),
              Indexes.parts(parts, dialect())));
    }
  }

  /** The server sees only the columns that are known to be used, so none can be read unnoticed. */
  List<Field> type(String select) {
    return typist.type(
        select,
        number -> {
          Relation relation = relations.get(number);
          List<Source> mentions =
              sources.stream().filter(source -> source.relation().equals(relation)).toList();
          return relation.fields().stream()
              .filter(
                  field ->
                      field.hidden()
                          || relation.key().contains(field)
                          || relation.proof().equals(Program.materialized(""))
                          || mentions.stream().anyMatch(source -> source.used().contains(field)))
              .toList();
        });
  }

  Typist typist() {
    return typist;
  }

  Program program(TableName target, Stage last, String proof, List<String> probes) {
    List<Program.Step> steps =
        stages.values().stream()
            .flatMap(stage -> stage.steps().stream())
            .map(
                step ->
                    new Program.Step(
                        step.queue(),
                        step.whole(),
                        step.shown(),
                        step.rows(),
                        step.captures(),
                        step.last(),
                        step.statements().stream().map(this::unmarked).toList()))
            .toList();
    List<Program.Table> tables = new ArrayList<>();
    stages.values().stream()
        .filter(stage -> !stage.isTarget())
        .forEach(stage -> tables.add(stage.definition()));
    queues.forEach(queue -> tables.add(queue.definition()));
    return new Program(
        new Shape(
            target,
            last.relation().fields(),
            last.relation().key().stream().map(Field::name).toList()),
        last.definition(),
        tables,
        List.copyOf(lookups),
        asInputs(queues),
        seeds.stream().flatMap(seed -> seed.get().stream()).toList(),
        asInputs(sweeps),
        steps,
        proof,
        loose,
        probes.stream().map(this::unmarked).toList());
  }

  private List<Program.Input> asInputs(List<Queue> some) {
    return some.stream()
        .filter(queue -> isInput(queue.source().relation()))
        .map(
            queue ->
                new Program.Input(
                    requireNonNull(inputs.get(queue.source().relation())),
                    queue.source().used().stream().map(Field::name).toList(),
                    queue.capture()))
        .toList();
  }

  private String unmarked(String sql) {
    return Printer.MARK
        .matcher(sql)
        .replaceAll(
            mark ->
                Matcher.quoteReplacement(
                    relations.get(Integer.parseInt(mark.group(1))).table()
                        + mark.group(2)
                        + mark.group(3)));
  }
}
