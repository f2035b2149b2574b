package dev.sluice.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on a free loopback port, that dies with this JVM. {@code SLUICE_POSTGRES}
 * names the folder of its programs.
 */
public final class PrivatePostgres implements AutoCloseable {
  /** The superuser. */
  public static final String ADMIN = "postgres";

  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** The server refuses to run as root. */
  private static final boolean AS_NOBODY = "root".equals(System.getProperty("user.name"));

  private final Path programs = findPrograms();
  private final Path home;
  private final Path log;
  private final List<String> settings;
  private final int port = Ports.reservePair();
  private final String password = UUID.randomUUID().toString().replace("-", "");
  private @Nullable Process server;

  private PrivatePostgres(Path home, Path log, List<String> settings) {
    this.home = home;
    this.log = log;
    this.settings = settings;
  }

  /**
   * Starts a server, and returns once it answers. Its data lies in a temporary folder, which
   * another user can reach, and goes when it is closed.
   *
   * @param settings each as NAME=VALUE
   */
  public static PrivatePostgres start(Path log, String... settings) {
    try {
      PrivatePostgres postgres =
          new PrivatePostgres(
              Files.createTempDirectory("sluice-postgres"),
              log.toAbsolutePath(),
              List.of(settings));
      postgres.initialise();
      postgres.start();
      return postgres;
    } catch (IOException e) {
      throw new SandboxException("PostgreSQL could not be started", e);
    }
  }

  /** Starts the server again after {@link #crash}, on the same port. */
  public synchronized void start() {
    List<String> arguments =
        new ArrayList<>(
            List.of("-D", "data", "-h", "127.0.0.1", "-p", Integer.toString(port), "-k", ""));
    settings.forEach(setting -> arguments.addAll(List.of("-c", setting)));
    Process started = launch("postgres", arguments);
    server = started;
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        open(url()).close();
        return;
      } catch (SQLException e) {
        if (!started.onExit().completeOnTimeout(started, 50, TimeUnit.MILLISECONDS).join().isAlive()
            || Instant.now().isAfter(deadline)) {
          crash();
          throw new SandboxException("PostgreSQL did not start. See " + log + ".");
        }
      }
    }
  }

  /** Ends the server with no checkpoint, so that its next start is a recovery. */
  public synchronized void crash() {
    Process running = server;
    server = null;
    if (running != null) {
      try {
        new ProcessBuilder("/bin/sh", "-c", "kill -QUIT " + running.pid()).start().onExit().join();
      } catch (IOException e) {
        running.destroyForcibly();
      }
      running.onExit().join();
    }
  }

  /** Puts a file among the server's data, where a setting can name it, for the server alone. */
  public void install(String name, String text) throws IOException {
    own(Files.writeString(home.resolve("data").resolve(name), text), "rw-------");
  }

  /** That of its database {@code postgres}. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  public String adminPassword() {
    return password;
  }

  /** Connects as the superuser. */
  public Connection connect() {
    try {
      return open(url());
    } catch (SQLException e) {
      throw new SandboxException("No connection to " + url(), e);
    }
  }

  /** Runs statements as the superuser, in one transaction. */
  public void execute(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    } catch (SQLException e) {
      throw new SandboxException("A statement failed", e);
    }
  }

  @Override
  public void close() {
    crash();
    try (Stream<Path> tree = Files.walk(home)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new SandboxException("PostgreSQL's data could not be removed", e);
    }
  }

  private void initialise() throws IOException {
    own(Files.writeString(home.resolve("password"), password), "rw-------");
    own(home, "rwx------");
    Process initdb =
        launch(
            "initdb",
            List.of(
                "-D",
                "data",
                "-U",
                ADMIN,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync"));
    if (initdb.onExit().join().exitValue() != 0) {
      throw new SandboxException("PostgreSQL could not be initialised. See " + log + ".");
    }
  }

  private Process launch(String program, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            AS_NOBODY
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(arguments);
    try {
      return Tether.command(command)
          .directory(home.toFile())
          .redirectErrorStream(true)
          .redirectOutput(Redirect.appendTo(log.toFile()))
          .start();
    } catch (IOException e) {
      throw new SandboxException(program + " could not be started", e);
    }
  }

  private Connection open(String url) throws SQLException {
    Properties properties = new Properties();
    properties.put("user", ADMIN);
    properties.put("password", password);
    return requireNonNull(new org.postgresql.Driver().connect(url, properties));
  }

  private static void own(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    if (AS_NOBODY) {
      Files.setOwner(
          path,
          path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
  }

  /** Debian keeps each release's programs in a folder of their own, outside the PATH. */
  private static Path findPrograms() {
    Stream<String> debian =
        Stream.of(
                Objects.requireNonNullElse(
                    new File("/usr/lib/postgresql").listFiles(), new File[0]))
            .map(release -> release + "/bin")
            .sorted(Comparator.reverseOrder());
    Stream<String> named =
        Stream.of("SLUICE_POSTGRES", "PATH")
            .flatMap(
                variable ->
                    Stream.of(
                        System.getenv().getOrDefault(variable, "").split(File.pathSeparator)));
    return Stream.concat(named, debian)
        .filter(folder -> !folder.isEmpty())
        .map(Path::of)
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () ->
                new SandboxException(
                    "No PostgreSQL server was found. Run bin/install-database postgresql, or name the folder of its programs in SLUICE_POSTGRES."));
  }
}
