package dev.sluice.views;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.write.Capture;
import dev.sluice.sandbox.PrivateDatabase;
import dev.sluice.sandbox.PrivatePostgres;
import dev.sluice.views.compile.Compiler;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import dev.sluice.views.run.Build;
import dev.sluice.views.run.Installer;
import dev.sluice.views.run.ViewComparison;
import dev.sluice.views.run.ViewWriter;
import dev.sluice.views.syntax.Grammar;
import dev.sluice.views.syntax.Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.SoftAssertions;

/** A server on which views are installed, and written turn by turn on the test's own thread. */
final class Bench implements AutoCloseable {
  private static final String PIPELINE = "test";

  private final Consumer<String> scripts;
  private final Runnable stop;
  final Account account;
  final Store store;
  final Session session;
  private final Typist typist;
  private final Map<TableName, Shape> shapes = new HashMap<>();
  private final List<Live> views = new ArrayList<>();

  record Live(Build build, ViewWriter writer, Store store) {
    ViewDialect dialect() {
      return ViewDialect.of(store.session());
    }
  }

  private Bench(Account account, Consumer<String> scripts, Runnable stop) {
    this.account = account;
    this.scripts = scripts;
    this.stop = stop;
    store = Store.open(account);
    session = store.session();
    ViewDialect.of(session).server(session).asWritten();
    StoreSchema.create(session);
    typist = new Typist(account);
  }

  static Bench on(Account.Kind kind) throws IOException {
    Path home = Files.createTempDirectory(Path.of("target"), "database");
    if (kind == Account.Kind.POSTGRESQL) {
      PrivatePostgres server = PrivatePostgres.start(home.resolve("log"), "fsync=off");
      return new Bench(
          Account.of(server.url(), PrivatePostgres.ADMIN, server.adminPassword()),
          script ->
              server.execute(
                  "DROP SCHEMA IF EXISTS d CASCADE; CREATE SCHEMA d; SET search_path = d; "
                      + script),
          server::close);
    }
    PrivateDatabase server =
        PrivateDatabase.start(
            home,
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-file-per-table=OFF",
            "--sync-binlog=0",
            "--loose-debug-no-sync");
    return new Bench(
        Account.of(server.url() + "?yearIsDateType=false", "root", server.rootPassword()),
        script ->
            server.execute(
                "DROP DATABASE IF EXISTS d; CREATE DATABASE d COLLATE utf8mb4_general_ci; USE d; "
                    + script),
        server::close);
  }

  boolean isPostgres() {
    return account.kind() == Account.Kind.POSTGRESQL;
  }

  /** Drops every view, and starts the database d anew with these statements. */
  void reset(String script) {
    for (Live view : views) {
      view.store.close();
      store.views().orElseThrow().dismantle(view.build.row(), store);
    }
    views.clear();
    shapes.clear();
    scripts.accept(script);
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
            shapes.containsKey(table) || isPostgres()
                ? Optional.empty()
                : new Catalog(session).definition(table);
    return Compiler.compile(
        Parser.parse(sql, Grammar.of(account.kind()), definitions).query(),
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
        .map(view.dialect()::name)
        .collect(joining(", ", "SELECT ", " FROM " + view.store.session().name(shape.table())));
  }

  /** Each line is a SELECT, then =>, then a part of its refusal. */
  void assertRefused(String cases) {
    SoftAssertions.assertSoftly(
        softly ->
            cases
                .lines()
                .map(line -> line.split(" => ", 2))
                .forEach(
                    parts ->
                        softly
                            .assertThatThrownBy(() -> compile("v", parts[0]), "%s", parts[0])
                            .isInstanceOf(Refusal.class)
                            .hasMessageContaining(parts[1])));
  }

  /** Keeps each line as a view through some writes to the tables a and b. */
  void assertKept(String lines, String... writes) {
    List<String> selects = lines.lines().toList();
    List<Live> kept =
        Streams.mapWithIndex(selects.stream(), (sql, i) -> install("v" + i, sql, 2)).toList();
    for (String write : writes) {
      write(write.contains("d.a") ? "a" : "b", "TRUE", write);
      drain();
      Streams.forEachPair(
          selects.stream(),
          kept.stream(),
          (sql, view) -> {
            assertThat(rows(shown(view))).as(sql).isEqualTo(rows(sql));
            assertThat(gaps(view)).as(sql).isEmpty();
          });
    }
  }

  @Override
  public void close() {
    views.forEach(view -> view.store.close());
    typist.close();
    store.close();
    stop.run();
  }

  private Shape describe(TableName name) {
    TableSchema table = new Catalog(session).table(name).orElseThrow();
    return new Shape(
        name,
        table.columns().stream()
            .map(ViewDialect.of(session)::field)
            .filter(field -> !field.name().equals("password"))
            .toList(),
        table.keys().get(0).columns());
  }
}
