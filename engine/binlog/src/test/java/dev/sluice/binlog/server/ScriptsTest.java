package dev.sluice.binlog.server;

import static dev.sluice.binlog.Source.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.Recording;
import dev.sluice.binlog.Source;
import dev.sluice.binlog.client.CanalClient;
import dev.sluice.core.pipeline.CanalAccess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs copies of the scripts, beside an {@code env.sh} that names this test's class path. */
@ExtendWith(Source.Shared.class)
@Timeout(120)
final class ScriptsTest {
  private record Outcome(int status, String output) {}

  private final Source source;
  private final Path home;
  private final Map<String, String> environment;

  ScriptsTest(Source source, @TempDir Path home) throws IOException {
    this.source = source;
    this.home = home;
    Path bin = Files.createDirectory(home.resolve("bin"));
    for (String script : List.of("startup.sh", "stop.sh")) {
      Files.copy(
          Path.of("../../bin", script), bin.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.writeString(bin.resolve("env.sh"), "SLUICE_JVM_FLAGS=(-Xmx128m)\n");
    environment = Configurations.environment(source.reader());
    environment.put("SLUICE_HOME", home.toString());
    environment.put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    environment.put("SLUICE_CLASSPATH", System.getProperty("java.class.path"));
    environment.put("CANAL_CONF", Configurations.SHIPPED.toString());
  }

  @AfterEach
  void stopServer() throws Exception {
    run("stop.sh");
  }

  @Test
  void servesUntilStoppedBehindAGeneratedPassword() throws Exception {
    environment.put("CANAL_PASSWORD", "");
    Outcome started = run("startup.sh");
    Path file = home.resolve("logs/canal/canal.password");
    String password = Files.readString(file).strip();
    assertThat(started.status).isZero();
    assertThat(started.output).contains(file.toString()).doesNotContain(password);
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(run("startup.sh").output).contains("already running");

    source.run("CREATE TABLE raw.t (id INT, body LONGBLOB)");
    CanalAccess.Server access = Configurations.access(port(started), "example", password);
    try (BinlogFeed feed = CanalClient.open(access, source.now(), Set.of(T))) {
      // The first row is more than an eighth of the server's heap.
      source.run("INSERT INTO raw.t VALUES (1, REPEAT('x', 40000000))");
      source.run("INSERT INTO raw.t VALUES (2, NULL)");
      assertThat(Recording.toEnd(source, feed).lines())
          .containsExactly("rows? raw.t", "+[2, null]");

      assertThat(run("stop.sh")).isEqualTo(new Outcome(0, "Canal has stopped.\n"));
      assertThatThrownBy(() -> Recording.until(source, feed, point -> false))
          .isInstanceOf(FeedException.class);
    }
    assertThat(home.resolve("logs/canal/canal.log"))
        .content()
        .doesNotContain(password, Source.READER_PASSWORD);
  }

  @Test
  void saysWhyItCannotListen() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      environment.put("CANAL_PORT", Integer.toString(taken.getLocalPort()));
      Outcome outcome = run("startup.sh");
      assertThat(outcome.status).isEqualTo(2);
      assertThat(outcome.output).contains("cannot listen", "CANAL_PORT").doesNotContain("\tat ");
    }
  }

  @Test
  void saysWhichSettingIsWrongInTheForegroundToo() throws Exception {
    environment.put("CANAL_PARSER", "fancy");
    Outcome outcome = run("startup.sh", "--foreground");
    assertThat(outcome.status).isEqualTo(2);
    assertThat(outcome.output).contains("canal.instance.parser", "sluice or stock");
  }

  @Test
  void leavesAloneAProcessThatInheritedTheRecordedId() throws Exception {
    Process other = new ProcessBuilder("cat").start();
    Path logs = Files.createDirectories(home.resolve("logs/canal"));
    Files.writeString(logs.resolve("canal.pid"), other.pid() + "\n");
    assertThat(run("stop.sh")).isEqualTo(new Outcome(0, "Canal is not running.\n"));
    assertThat(other.isAlive()).isTrue();
    other.destroy();
  }

  private static int port(Outcome started) {
    return Pattern.compile("listens on 127.0.0.1:(\\d+)")
        .matcher(started.output)
        .results()
        .mapToInt(match -> Integer.parseInt(match.group(1)))
        .findFirst()
        .orElseThrow();
  }

  private Outcome run(String script, String... arguments) throws Exception {
    ProcessBuilder command = new ProcessBuilder(home.resolve("bin").resolve(script).toString());
    command.command().addAll(List.of(arguments));
    command.environment().remove("CANAL_LOGS");
    command.environment().putAll(environment);
    Path output = home.resolve("output");
    Process process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    return new Outcome(process.waitFor(), Files.readString(output));
  }
}
