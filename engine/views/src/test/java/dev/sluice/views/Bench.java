package dev.sluice.views;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.write.Capture;
import dev.sluice.sandbox.PrivateDatabase;
import dev.sluice.views.compile.Compiler;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.program.Evaluation;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import dev.sluice.views.run.Build;
import dev.sluice.views.run.Installer;
import dev.sluice.views.run.ViewComparison;
import dev.sluice.views.run.ViewWriter;
import dev.sluice.views.syntax.Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A server on which views are installed, and written turn by turn on the test's own thread. */
final class Bench implements AutoCloseable {
  private static final String PIPELINE = "test";

  final PrivateDatabase database;
  final Account account;
  final Store store;
  final Session session;
  private final Typist typist;
  private final Map<TableName, Shape> shapes = new HashMap<>();
  private final List<Live> views = new ArrayList<>();

  record Live(Build build, ViewWriter writer, Store store) {}

  Bench() throws IOException {
    database =
        PrivateDatabase.start(
            Files.createTempDirectory(Path.of("target"), "database"),
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-file-per-table=OFF",
            "--sync-binlog=0",
            "--loose-debug-no-sync");
    account = Account.of(database.url() + "?yearIsDateType=false", "root", database.rootPassword());
    store = Store.open(account);
    session = Evaluation.asWritten(store.session());
    StoreSchema.create(session);
    typist = new Typist(account);
  }

  /** Drops every view, and starts the database d anew with these statements. */
  void reset(String script) {
    for (Live view : views) {
      view.store.close();
      store.views().orElseThrow().dismantle(view.build.row(), store);
    }
    views.clear();
    shapes.clear();
    database.execute(
        "DROP DATABASE IF EXISTS d; CREATE DATABASE d COLLATE utf8mb4_general_ci; USE d; "
            + script);
  }

  Program compile(String name, String sql) {
    Compiler.Inputs inputs =
        new Compiler.Inputs() {
          @Override
          public Shape shape(TableName table) {
            return shapes.computeIfAbsent(table, Bench.this::describe);
          }

          @Override
          public boolean hides(TableName table, String column) {
            return column.equals("password");
          }
        };
    Function<TableName, Optional<String>> definitions =
        table ->
            shapes.containsKey(table) ? Optional.empty() : new Catalog(session).definition(table);
    return Compiler.compile(
        Parser.parse(sql, definitions).query(),
        new TableName("d", name),
        inputs,
        typist,
        List.of());
  }

  Live install(String name, String sql, int chunk) {
    Program program = compile(name, sql);
    new Installer(store, PIPELINE).install("d." + name, program, "id", "entry", "");
    shapes.put(program.shape().table(), program.shape());
    Build build = Build.of(store.views().orElseThrow().of("d." + name), store).orElseThrow();
    Store own = Store.open(account);
    Live live = new Live(build, new ViewWriter(own, build, null, chunk, 2), own);
    views.add(live);
    return live;
  }

  /** Runs a statement as a lane would. The condition finds its rows, both before and after. */
  void write(String table, String condition, String statement) {
    String rows = " FROM d." + table + " s WHERE " + condition;
    session.execute("BEGIN");
    Capture capture = Capture.of(store, new TableName("d", table));
    capture.queue(-1, rows);
    session.execute(statement);
    capture.queue(1, rows);
    session.execute("COMMIT");
  }

  void drain() {
    views.forEach(Bench::drain);
  }

  static void drain(Live view) {
    for (int turns = 0; view.writer.turn() == ViewWriter.Turn.WROTE; turns++) {
      assertThat(turns).isLessThan(20_000);
    }
  }

  List<String> rows(String select) {
    return session.query(select).stream().map(Object::toString).sorted().toList();
  }

  List<ViewComparison.Gap> gaps(Live view) {
    List<ViewComparison.Gap> gaps = new ArrayList<>();
    new ViewComparison(session, view.build.program()).run(gaps::add);
    return gaps;
  }

  /** The rows that a target shows, which on an old MySQL is not all that {@code *} gives. */
  static String shown(Live view) {
    Shape shape = view.build.program().shape();
    return shape.shown().stream()
        .map(Field::sql)
        .collect(joining(", ", "SELECT ", " FROM " + shape.table().sql()));
  }

  @Override
  public void close() {
    views.forEach(view -> view.store.close());
    typist.close();
    store.close();
    database.close();
  }

  private Shape describe(TableName name) {
    TableSchema table = new Catalog(session).table(name).orElseThrow();
    return new Shape(
        name,
        table.columns().stream()
            .map(Field::of)
            .filter(field -> !field.name().equals("password"))
            .toList(),
        table.keys().get(0).columns());
  }
}
