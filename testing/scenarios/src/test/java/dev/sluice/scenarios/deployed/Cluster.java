package dev.sluice.scenarios.deployed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The servers of bin/cluster on their usual ports. They end with their {@link Namespace}. */
final class Cluster {
  static final String KAFKA = "127.0.0.1:9092";

  private final Path home = Scratch.folder("cluster");

  /** Returns once Kafka and Nimbus listen. Only the supervisor is given the secrets. */
  Cluster(Map<String, String> secrets) throws IOException {
    Files.createDirectory(home.resolve("console"));
    run("kafka", Map.of());
    run("zookeeper", Map.of());
    awaitPort(2181);
    run("nimbus", Map.of());
    awaitPort(6627);
    run("supervisor", secrets);
    awaitPort(9092);
  }

  void submit(Path pipelineFile) {
    Program submission =
        run(
            "jar",
            Map.of(),
            Scratch.HOME.resolve("topology/target/sluice-topology.jar").toString(),
            "dev.sluice.topology.Submit",
            pipelineFile.toString());
    assertThat(submission.awaitExit()).as(submission.output()).isZero();
  }

  /** The live workers, by the ids that they wrote. */
  List<ProcessHandle> workers() throws IOException {
    return files("supervisor/logs").stream()
        .filter(file -> file.endsWith("worker.pid"))
        .flatMap(file -> Scratch.read(file).lines())
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  String workerLogs() throws IOException {
    return files("supervisor/logs").stream()
        .filter(file -> file.endsWith("worker.log"))
        .map(Scratch::read)
        .collect(joining());
  }

  /** The text of Storm's logs, of ZooKeeper's data, and of the topology as a worker is given it. */
  Map<Path, String> whatStormStored() throws IOException {
    Map<Path, String> texts = new HashMap<>();
    for (String part :
        List.of(
            "console", "supervisor/logs", "supervisor/local/supervisor/stormdist", "zookeeper")) {
      for (Path file : files(part)) {
        try (InputStream raw = Files.newInputStream(file);
            InputStream plain = file.toString().endsWith(".ser") ? new GZIPInputStream(raw) : raw) {
          texts.put(home.relativize(file), new String(plain.readAllBytes(), ISO_8859_1));
        }
      }
    }
    return texts;
  }

  private List<Path> files(String folder) throws IOException {
    try (Stream<Path> tree = Files.walk(home.resolve(folder))) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }

  @CanIgnoreReturnValue
  private Program run(String role, Map<String, String> secrets, String... arguments) {
    Map<String, String> environment = new HashMap<>(secrets);
    environment.put("CLUSTER_DIR", home.toString());
    environment.put("CLUSTER_NETWORK", "private");
    environment.merge(
        "JAVA_TOOL_OPTIONS", Program.SHORT_LIVED, (given, more) -> given + " " + more);
    return new Program(
        home.resolve("console").resolve(role + ".log"),
        environment,
        "cluster",
        Stream.concat(Stream.of(role), Stream.of(arguments)).toArray(String[]::new));
  }

  private static void awaitPort(int port) {
    Wait.until("port " + port + " is open")
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }
}
