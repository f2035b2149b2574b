package dev.sluice.benchmark.contender;

import static java.util.stream.Collectors.joining;

import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Flink CDC as Flink SQL with the JDBC sink, and no Kafka. */
public final class Flink {
  /** The options that suit a kind of workload best. */
  public enum Tuning {
    /** Reads the binlog from its start. */
    BACKLOG(
        "'scan.startup.mode' = 'earliest-offset', 'debezium.poll.interval.ms' = '5'",
        "100ms",
        "100ms"),

    /**
     * Each chunk costs a pause and a binlog connection, so chunks are large, and skip the replay
     * that an upsert makes needless.
     */
    COPY(
        "'scan.startup.mode' = 'initial', 'scan.incremental.snapshot.chunk.size' = '100000', 'scan.incremental.snapshot.backfill.skip' = 'true', 'scan.snapshot.fetch.size' = '10000', 'debezium.poll.interval.ms' = '5'",
        "100ms",
        "100ms"),

    LATENCY(
        "'scan.startup.mode' = 'earliest-offset', 'debezium.poll.interval.ms' = '1'", "2ms", "1ms");

    private final String source;
    private final String sinkFlush;
    private final String networkFlush;

    Tuning(String source, String sinkFlush, String networkFlush) {
      this.source = source;
      this.sinkFlush = sinkFlush;
      this.networkFlush = networkFlush;
    }
  }

  private final Server server;
  private final String target;
  private final Tuning tuning;
  private final Path home;
  private final List<String> statements = new ArrayList<>();

  public Flink(Server server, Tuning tuning, Path home) throws IOException {
    this(
        server,
        server.url() + "/clean?rewriteBatchedStatements=true&sslMode=DISABLED",
        tuning,
        home);
  }

  /** Takes the URL at which the tables of clean are found. */
  public Flink(Server server, String target, Tuning tuning, Path home) throws IOException {
    this.tuning = tuning;
    this.target = target;
    this.server = server;
    this.home = Files.createDirectories(home);
  }

  /** Declares a table of the database raw. Takes its columns and key in Flink's SQL. */
  public void source(String table, String columns) {
    int id = 5_400 + 10 * statements.size();
    statements.add(
        "CREATE TABLE %1$s (%2$s) WITH ('connector' = 'mysql-cdc', 'hostname' = '127.0.0.1', 'port' = '%3$d', 'username' = 'reader', 'password' = '%4$s', 'database-name' = 'raw', 'table-name' = '%1$s', 'server-id' = '%5$d-%6$d', 'server-time-zone' = 'UTC', 'debezium.max.batch.size' = '4096', 'debezium.max.queue.size' = '16384', %7$s)"
            .formatted(
                table, columns, server.sourcePort(), server.password(), id, id + 4, tuning.source));
  }

  /** Starts to keep a table's target. */
  public Running follow(Table table) throws IOException, InterruptedException {
    String columns =
        table.shape().columns().stream()
            .map(
                column ->
                    column.name()
                        + " "
                        + column
                            .type()
                            .replace("DATETIME", "TIMESTAMP(3)")
                            .replace("KEY", "KEY NOT ENFORCED"))
            .collect(joining(", "));
    statements.clear();
    source(table.name(), columns);
    return start(table.name(), columns, table.expected().replace(table.source(), table.name()));
  }

  /** Starts to fill a table of the database clean from a SELECT. */
  public Running start(String table, String columns, String select)
      throws IOException, InterruptedException {
    statements.add(
        "CREATE TABLE clean_%1$s (%2$s) WITH ('connector' = 'jdbc', 'url' = '%3$s', 'table-name' = '%1$s', 'username' = 'writer', 'password' = '%4$s', 'sink.buffer-flush.max-rows' = '4096', 'sink.buffer-flush.interval' = '%5$s')"
            .formatted(table, columns, target, server.password(), tuning.sinkFlush));
    statements.add("INSERT INTO clean_" + table + " " + select);
    Path script = Files.write(home.resolve("job.sql"), statements);
    String classPath =
        PeerJars.fetch(home, List.of("flink")).classPath("flink")
            + ":"
            + FlinkMain.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    List<String> command =
        Child.java(
            classPath,
            "-Xmx3g",
            "-XX:+UseParallelGC",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            FlinkMain.class.getName(),
            script.toString(),
            tuning.networkFlush);
    return new Running(
        List.of(new Child(home.resolve("flink.log"), Map.of(), command)),
        "switched from RUNNING to FAILED");
  }
}
