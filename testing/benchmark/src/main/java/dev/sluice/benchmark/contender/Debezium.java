package dev.sluice.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Folders;
import dev.sluice.benchmark.process.Running;
import dev.sluice.sandbox.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A Kafka broker, and one Kafka Connect worker that runs Debezium's source and its JDBC sink. The
 * four files of settings are resources beside this class.
 */
public final class Debezium implements Contender {
  public static final String BROKER_HEAP = "-Xmx512m";
  public static final String WORKER_HEAP = "-Xmx1g";
  private static final String SMALL_START = "-Xms32m";
  private static final String QUIET = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";

  private final Server server;
  private final Table table;
  private final PeerJars jars;
  private final Path home;

  public Debezium(Server server, Workload workload, PeerJars jars, Path home) throws IOException {
    this.server = server;
    this.table = workload.table();
    this.jars = jars;
    this.home = Files.createDirectories(home);
    Path plugins = Files.createDirectories(home.resolve("plugins"));
    for (String plugin : List.of("source", "sink")) {
      Files.createSymbolicLink(plugins.resolve(plugin), jars.root().resolve(plugin));
    }
    int port = Ports.reservePair();
    configure(
        ImmutableMap.<String, Object>builder()
            .putAll(
                Map.of(
                    "home",
                    home,
                    "brokerPort",
                    port,
                    "controllerPort",
                    port + 1,
                    "databasePort",
                    server.port(),
                    "sourcePort",
                    server.sourcePort(),
                    "password",
                    server.password(),
                    "table",
                    table.name(),
                    "wide",
                    workload == Workload.WIDE,
                    "linger",
                    workload == Workload.LATENCY ? 0 : 5,
                    "poll",
                    workload == Workload.LATENCY ? 1 : 5))
            // Without a snapshot, a lost position shows as a wrong table and not as a good time.
            .put("snapshot", workload.isCopy() ? "initial" : "no_data")
            .buildOrThrow());
  }

  @Override
  public void forget() throws IOException, InterruptedException {
    Folders.delete(state());
    Files.createDirectories(state());
    jvm(
            "format",
            jars.classPath("broker"),
            "kafka.tools.StorageTool",
            "format",
            "--config",
            file("broker"),
            "--cluster-id=c2x1aWNlLWJlbmNobWFyaw")
        .awaitSuccess();
  }

  @Override
  public Running start() throws IOException {
    Child broker =
        jvm(
            "broker",
            jars.classPath("broker"),
            SMALL_START,
            BROKER_HEAP,
            QUIET,
            "kafka.Kafka",
            file("broker"));
    String transform =
        System.getProperty("sluice.home") + "/testing/benchmark/target/lib/sluice-benchmark.jar";
    Child worker =
        jvm(
            "connect",
            jars.classPath("connect") + File.pathSeparator + transform,
            SMALL_START,
            WORKER_HEAP,
            "-XX:+ExitOnOutOfMemoryError",
            QUIET,
            "-Dorg.slf4j.simpleLogger.log.io.debezium.pipeline.ChangeEventSourceCoordinator=info",
            "org.apache.kafka.connect.cli.ConnectStandalone",
            file("worker"),
            file("source"),
            file("sink"));
    return new Running(List.of(worker, broker), "Task is being killed");
  }

  @Override
  public void bookmark() throws Exception {
    forget();
    try (Running running = start()) {
      awaitStreaming(running);
    }
    Folders.copy(state(), home.resolve("bookmark"));
  }

  @Override
  public void rewind() throws IOException {
    Folders.copy(home.resolve("bookmark"), state());
  }

  @Override
  public void awaitStreaming(Running running) throws Exception {
    running.awaitOutput("Starting streaming");
    Marker.sendThrough(server, table, running);
  }

  private void configure(Map<String, Object> values) throws IOException {
    for (String name : List.of("broker", "worker", "source", "sink")) {
      String text =
          Resources.toString(Resources.getResource(Debezium.class, name + ".properties"), UTF_8);
      for (Map.Entry<String, Object> value : values.entrySet()) {
        text = text.replace("@" + value.getKey() + "@", value.getValue().toString());
      }
      Files.writeString(Path.of(file(name)), text);
    }
  }

  private Child jvm(String name, String classPath, String... arguments) throws IOException {
    return new Child(home.resolve(name + ".log"), Map.of(), Child.java(classPath, arguments));
  }

  private String file(String name) {
    return home.resolve(name + ".properties").toString();
  }

  private Path state() {
    return home.resolve("state");
  }
}
