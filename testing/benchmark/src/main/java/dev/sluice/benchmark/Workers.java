package dev.sluice.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Shape;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.measure.Finish;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.process.Usage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Sluice on a Storm cluster of separate processes, with one, two and four workers. A first backlog
 * warms every JVM, and the CPU of a second is counted.
 */
final class Workers {
  private static final Table USERS = new Table(Shape.USERS);
  private static final int LANES = 4;
  private static final int ROWS = 2_000_000;
  private static final int ZOOKEEPER = 2181;
  private static final int NIMBUS = 6627;
  private static final int KAFKA = 9092;

  private final Server server;
  private final Path home;
  private final int workers;
  private final List<Child> children = new ArrayList<>();

  private Workers(Server server, Path home, int workers) {
    this.server = server;
    this.home = home;
    this.workers = workers;
  }

  static void run(Server server, Path home, double scale) throws Exception {
    System.out.printf(
        "%n| workers | CPU of all workers, µs a row | each worker's share | Kafka, µs a row | the bridge, µs a row | its busiest thread, µs a row |%n| --- | --- | --- | --- | --- | --- |%n");
    for (int workers : List.of(1, 2, 4)) {
      new Workers(server, Files.createDirectories(home.resolve("of-" + workers)), workers)
          .measure((int) Math.max(10_000, ROWS * scale));
    }
  }

  private void measure(int rows) throws Exception {
    server.startOver(List.of(USERS));
    Sluice sluice =
        new Sluice(
            server,
            List.of(USERS),
            "kafka: {bootstrap-servers: \"127.0.0.1:%d\"}\nlanes: %d\nworkers: %d"
                .formatted(KAFKA, LANES, workers),
            home);
    sluice.forget();
    try (Running running = new Running(children, "and starts again")) {
      Child kafka = start("kafka");
      start("zookeeper");
      running.await("ZooKeeper", () -> listens(ZOOKEEPER));
      start("nimbus");
      running.await("Kafka and Nimbus", () -> listens(KAFKA) && listens(NIMBUS));
      Child supervisor = start("supervisor");
      Child bridge = sluice.command("bridge", "");
      children.add(0, bridge);
      running.awaitOutput("Ready");
      cluster(
              "jar",
              System.getProperty("sluice.home") + "/topology/target/sluice-topology.jar",
              "dev.sluice.topology.Submit",
              sluice.file().toString())
          .awaitSuccess();
      Load warm = Load.inserts(server, USERS, rows);
      var unused = Finish.await(server, running, List.of(warm));

      List<ProcessHandle> all =
          supervisor.family().stream()
              .filter(
                  process ->
                      process.info().commandLine().orElse("").contains("-Dworker.id=")
                          && process.children().findAny().isEmpty())
              .toList();
      checkState(all.size() == workers, "Storm runs %s workers.", all.size());
      // Idle workers poll, so the backlog is written while they stand still.
      List<ProcessHandle> resting = Stream.concat(all.stream(), bridge.family().stream()).toList();
      signal("STOP", resting);
      Load backlog = warm.andInserts(server, rows);
      double[] before = seconds(all);
      double kafkaBefore = Arrays.stream(seconds(kafka.family())).sum();
      double bridgeBefore = Arrays.stream(seconds(bridge.family())).sum();
      double readerBefore = Usage.threadSeconds(bridge.family(), "sluice-binlog");
      signal("CONT", resting);
      unused = Finish.await(server, running, List.of(backlog));
      double[] each = seconds(all);
      Arrays.setAll(each, i -> each[i] - before[i]);
      double total = Arrays.stream(each).sum();
      double micros = 1e6 / rows;
      System.out.printf(
          Locale.ROOT,
          "| %d | %.2f | %s | %.2f | %.2f | %.2f |%n",
          workers,
          total * micros,
          Arrays.stream(each)
              .mapToObj(seconds -> Math.round(100 * seconds / total) + "%")
              .collect(joining(", ")),
          (Arrays.stream(seconds(kafka.family())).sum() - kafkaBefore) * micros,
          (Arrays.stream(seconds(bridge.family())).sum() - bridgeBefore) * micros,
          (Usage.threadSeconds(bridge.family(), "sluice-binlog") - readerBefore) * micros);
      // A supervisor leaves its workers running when it stops.
      supervisor.family().forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Servers are stopped from the last started to the first. */
  @CanIgnoreReturnValue
  private Child start(String role) throws IOException {
    Child child = cluster(role);
    children.add(0, child);
    return child;
  }

  private Child cluster(String role, String... arguments) throws IOException {
    return new Child(
        home.resolve(role + ".log"),
        Map.of(
            "CLUSTER_DIR",
            home.resolve("cluster").toString(),
            "STORM_SLOTS",
            "6700,6701,6702,6703",
            "DB_PASSWORD",
            server.password()),
        Stream.concat(
                Stream.of(System.getProperty("sluice.home") + "/bin/cluster", role),
                Stream.of(arguments))
            .toList());
  }

  /**
   * Each process's CPU, without that of its compilers, which goes to warming up and not to rows.
   */
  private static double[] seconds(List<ProcessHandle> processes) throws IOException {
    double[] seconds = new double[processes.size()];
    for (int i = 0; i < seconds.length; i++) {
      seconds[i] =
          Usage.cpuSeconds(processes.get(i))
              - Usage.threadSeconds(processes.subList(i, i + 1), "C[12] Compiler.*");
    }
    return seconds;
  }

  private void signal(String name, List<ProcessHandle> processes)
      throws IOException, InterruptedException {
    List<String> command =
        Stream.concat(
                Stream.of("kill", "-" + name),
                processes.stream().map(process -> Long.toString(process.pid())))
            .toList();
    new Child(home.resolve("kill.log"), Map.of(), command).awaitSuccess();
  }

  private static boolean listens(int port) {
    try (Socket unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
