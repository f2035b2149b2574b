package dev.sluice.cli.embedded;

import dev.sluice.core.pipeline.KafkaAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A main class in a JVM of its own, which a test can watch and kill. */
final class Probe implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  Probe(Class<?> main, Path dataDir) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(main.getName(), dataDir.toString()));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    output = process.inputReader();
  }

  static Map<String, Object> clientProperties(KafkaAccess access) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("bootstrap.servers", access.bootstrapServers().value());
    access.properties().forEach((key, setting) -> properties.put(key, setting.value()));
    return properties;
  }

  Process process() {
    return process;
  }

  String nextLine() {
    try {
      return output.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
