package dev.sluice.benchmark.contender;

import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Flink CDC as Flink SQL with the JDBC sink, and no Kafka. It reads the binlog from its start. */
public final class Flink {
  private final Server server;
  private final String target;
  private final Path home;
  private final List<String> statements = new ArrayList<>();

  public Flink(Server server, Path home) throws IOException {
    this(server, server.url() + "/clean?rewriteBatchedStatements=true", home);
  }

  /** Takes the URL at which the tables of clean are found. */
  public Flink(Server server, String target, Path home) throws IOException {
    this.target = target;
    this.server = server;
    this.home = Files.createDirectories(home);
  }

  /** Declares a table of the database raw. Takes its columns and key in Flink's SQL. */
  public void source(String table, String columns) {
    int id = 5_400 + 10 * statements.size();
    statements.add(
        "CREATE TABLE %1$s (%2$s) WITH ('connector' = 'mysql-cdc', 'hostname' = '127.0.0.1', 'port' = '%3$d', 'username' = 'reader', 'password' = '%4$s', 'database-name' = 'raw', 'table-name' = '%1$s', 'server-id' = '%5$d-%6$d', 'server-time-zone' = 'UTC', 'scan.startup.mode' = 'earliest-offset', 'debezium.poll.interval.ms' = '5')"
            .formatted(table, columns, server.port(), server.password(), id, id + 4));
  }

  /** Starts to fill a table of the database clean from a SELECT. */
  public Running start(String table, String columns, String select)
      throws IOException, InterruptedException {
    statements.add(
        "CREATE TABLE clean_%1$s (%2$s) WITH ('connector' = 'jdbc', 'url' = '%3$s', 'table-name' = '%1$s', 'username' = 'writer', 'password' = '%4$s', 'sink.buffer-flush.max-rows' = '4096')"
            .formatted(table, columns, target, server.password()));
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
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            FlinkMain.class.getName(),
            script.toString());
    return new Running(
        List.of(new Child(home.resolve("flink.log"), Map.of(), command)),
        "switched from RUNNING to FAILED");
  }
}
