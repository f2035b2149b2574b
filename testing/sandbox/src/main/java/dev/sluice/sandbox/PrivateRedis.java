package dev.sluice.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A Redis on loopback that saves nothing unless it is told to, and ends with this JVM. */
public final class PrivateRedis implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final int port = Ports.reservePair();
  private final Path log;
  private final List<String> command;
  private Process process;

  /** Starts it in an empty folder, with further options of {@code redis-server}. */
  public PrivateRedis(Path home, String... options) throws IOException, InterruptedException {
    // Debian's redis-server is a link to this tool, whose own package starts no service.
    Path program =
        ServerBinary.locate("redis-server", "redis-check-rdb")
            .orElseThrow(
                () ->
                    new SandboxException(
                        "No redis-server was found. Run bin/install-database redis."));
    Path link = Files.createSymbolicLink(home.resolve("redis-server"), program.toAbsolutePath());
    this.log = home.resolve("redis.log");
    this.command =
        Stream.concat(
                Stream.of(
                    link.toString(),
                    "--bind",
                    "127.0.0.1",
                    "--port",
                    "" + port,
                    "--dir",
                    home.toString(),
                    "--save",
                    ""),
                Stream.of(options))
            .toList();
    this.process = launch(command, log);
  }

  public int port() {
    return port;
  }

  /** Starts it again after {@link #close}. */
  public void start() throws IOException, InterruptedException {
    process = launch(command, log);
  }

  /** Kills it. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Process launch(List<String> command, Path log)
      throws IOException, InterruptedException {
    Process started =
        Tether.command(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!Files.readString(log, ISO_8859_1).contains("Ready to accept connections")) {
      if (!started.isAlive() || Instant.now().isAfter(deadline)) {
        started.destroyForcibly();
        throw new SandboxException("Redis did not start:\n" + Files.readString(log, ISO_8859_1));
      }
      Thread.sleep(10);
    }
    return started;
  }
}
