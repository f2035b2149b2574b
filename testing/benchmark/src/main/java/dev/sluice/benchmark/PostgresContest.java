package dev.sluice.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.sluice.benchmark.contender.Flink;
import dev.sluice.benchmark.contender.Floor;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.process.Running;
import dev.sluice.sandbox.PrivatePostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/**
 * The backlogs of inserts with PostgreSQL as the target: Sluice, the floor and Flink CDC in turn.
 */
final class PostgresContest {
  /** Commits wait for the disk, as MariaDB's do. */
  private static final ImmutableList<String> SETTINGS =
      ImmutableList.of("shared_buffers=2GB", "max_wal_size=4GB");

  private final Server source;
  private final PrivatePostgres target;
  private final Table table;
  private final Path home;
  private final ListMultimap<String, Double> rates = LinkedListMultimap.create();

  private PostgresContest(Server source, PrivatePostgres target, Table table, Path home) {
    this.source = source;
    this.target = target;
    this.table = table;
    this.home = home;
  }

  static void run(Server source, Path home, int runs, double scale) throws Exception {
    try (PrivatePostgres target =
            PrivatePostgres.start(
                Files.createDirectories(home).resolve("postgres.log"),
                SETTINGS.toArray(String[]::new));
        Connection connection = target.connect()) {
      target.execute(
          "CREATE ROLE writer LOGIN PASSWORD '"
              + source.password()
              + "'; GRANT CREATE ON DATABASE postgres TO writer");
      System.out.printf(
          "%nPostgreSQL %s with `%s`%n%n",
          Rows.column(connection, "SHOW server_version").get(0), String.join(" ", SETTINGS));
      System.out.println(
          "| workload | contender | median rows/s | each run | to the floor | to Flink CDC |\n| --- | --- | --- | --- | --- | --- |");
      for (Workload workload : List.of(Workload.INSERTS, Workload.WIDE)) {
        PostgresContest contest = new PostgresContest(source, target, workload.table(), home);
        for (int run = 0; run < runs; run++) {
          contest.round(workload.size(scale));
        }
        contest.print(workload.title(scale));
      }
    }
  }

  private void round(int rows) throws Exception {
    source.startOver(List.of(table));
    target.execute(
        "DROP SCHEMA IF EXISTS clean, sluice CASCADE; SET ROLE writer; CREATE SCHEMA clean; "
            + table.create(table.target()).replace("DATETIME", "TIMESTAMP(0)"));
    Sluice sluice = new Sluice(source, target.url(), List.of(table), "", home.resolve("sluice"));
    sluice.forget();
    bookmark(sluice);
    Load load = Load.inserts(source, table, rows);

    measure("Sluice", sluice::start, load);
    checkState(
        !sluice.scannedSource(),
        "Sluice read the source table again, so this was no measure of its binlog path.");
    measure("Floor", new Floor(source, target.url(), load, home.resolve("floor"))::start, load);
    Flink flink =
        new Flink(
            source,
            target.url() + "?currentSchema=clean&reWriteBatchedInserts=true",
            Flink.Tuning.BACKLOG,
            home.resolve("flink"));
    measure("Flink CDC", () -> flink.follow(table), load);
  }

  /** Runs Sluice on the empty source until it has recorded its place in the binlog. */
  private void bookmark(Sluice sluice) throws Exception {
    String marker = "SELECT id FROM " + table.target();
    try (Running running = sluice.start();
        Connection connection = target.connect()) {
      running.awaitOutput("Ready");
      running.await(
          "a live table",
          () ->
              !Rows.column(
                      connection, "SELECT 1 FROM sluice.bridges WHERE report LIKE '%\"LIVE\"%'")
                  .isEmpty());
      source.execute(table.insertKeyZero());
      running.await("the marker row", () -> !Rows.column(connection, marker).isEmpty());
      source.execute("DELETE FROM " + table.source());
      running.await("the marker's delete", () -> Rows.column(connection, marker).isEmpty());
    }
  }

  /** Times from the first clean row to the last, and then checks a snapshot of that moment. */
  private void measure(String name, Callable<Running> contender, Load load) throws Exception {
    String watched = "id IN (" + String.join(",", load.lastKeys()) + ")";
    List<String> kept = source.column(table.expected() + " AND " + watched + " ORDER BY id DESC");
    String ids = "SELECT id FROM " + table.target() + " WHERE ";
    String row = "MD5(CONCAT_WS('|', " + String.join(", ", table.shape().names()) + "))";
    List<String> right =
        source.column(
            "SELECT CONCAT(COUNT(*), ' ', SUM(CAST(CONV(LEFT(%s, 8), 16, 10) AS UNSIGNED))) FROM (%s) e"
                .formatted(row, table.expected()));
    target.execute("CHECKPOINT");
    try (Connection connection = target.connect();
        Running running = contender.call()) {
      running.await(
          "the first row",
          () -> !Rows.column(connection, ids + "id > 0 ORDER BY id LIMIT 1").isEmpty());
      Stopwatch watch = Stopwatch.createStarted();
      running.await(
          "the last row", () -> !Rows.column(connection, ids + "id = " + kept.get(0)).isEmpty());
      running.await(
          "the last changes", () -> Rows.column(connection, ids + watched).size() == kept.size());
      rates.put(name, load.changes() * 1e9 / watch.elapsed().toNanos());
      if (!Rows.column(
              connection,
              "SELECT CONCAT(COUNT(*), ' ', SUM(('x' || LEFT(%s, 8))::bit(32)::bigint)) FROM %s"
                  .formatted(row, table.target()))
          .equals(right)) {
        throw running.failed(
            name + " left " + table.target() + " WRONG, or the clock stopped early.");
      }
    }
    target.execute("TRUNCATE " + table.target());
  }

  private void print(String workload) {
    rates
        .asMap()
        .forEach(
            (name, all) ->
                System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %,.0f | %s | %.2fx | %.2fx |%n",
                    workload,
                    name,
                    median(name),
                    all.stream()
                        .map(rate -> String.format(Locale.ROOT, "%,.0f", rate))
                        .collect(joining("; ")),
                    median(name) / median("Floor"),
                    median(name) / median("Flink CDC")));
  }

  private double median(String name) {
    return Quantiles.median().compute(rates.get(name));
  }
}
