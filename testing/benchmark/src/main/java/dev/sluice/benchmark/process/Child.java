package dev.sluice.benchmark.process;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.sandbox.Tether;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that cannot outlive the benchmark, with its output in a file. */
public final class Child {
  private static final int SHOWN_LINES = 40;

  private final Process process;
  private final Path log;

  public Child(Path log, Map<String, String> environment, List<String> command) throws IOException {
    this.log = log;
    ProcessBuilder builder = Tether.command(command);
    builder.environment().putAll(environment);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** The command that starts a JVM like this one. */
  public static List<String> java(String classPath, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(
            Stream.of(java, "-Duser.timezone=UTC", "-cp", classPath), Stream.of(arguments))
        .toList();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public List<ProcessHandle> family() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  public String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  /** The end of the output, for a message. */
  public String lastWords() throws IOException {
    List<String> lines = output().lines().toList();
    return "--- "
        + log.getFileName()
        + "\n"
        + String.join("\n", lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size()));
  }

  public void awaitSuccess() throws IOException, InterruptedException {
    int status = process.waitFor();
    checkState(status == 0, "A program ended with status %s.\n%s", status, lastWords());
  }

  /** Asks it to end, and kills it if it does not. */
  public void stop() throws InterruptedException {
    // Process.destroy would also close the tether's pipe, which kills at once.
    process.toHandle().destroy();
    if (!process.waitFor(60, TimeUnit.SECONDS)) {
      family().forEach(ProcessHandle::destroyForcibly);
      process.waitFor();
    }
  }
}
