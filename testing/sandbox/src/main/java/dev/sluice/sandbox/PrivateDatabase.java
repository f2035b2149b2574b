package dev.sluice.sandbox;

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
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A MariaDB or MySQL server on a free loopback port, with a row binlog, that dies with this JVM.
 *
 * <p>{@code SLUICE_MYSQLD} names the server's program, and {@code SLUICE_MYSQLD_OPTIONS} adds
 * options to it.
 */
public final class PrivateDatabase implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String ROOT_ACCOUNT =
      """
      SET sql_log_bin = 0;
      ALTER USER root@localhost IDENTIFIED BY '%1$s';
      CREATE USER IF NOT EXISTS root@'127.0.0.1';
      ALTER USER root@'127.0.0.1' IDENTIFIED BY '%1$s';
      GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;
      """;

  private final ServerBinary binary;
  private final Path home;
  private final List<String> options;
  private volatile int port;
  private final String rootPassword = UUID.randomUUID().toString().replace("-", "");
  private @Nullable Process server;

  private PrivateDatabase(ServerBinary binary, Path home, List<String> options, int port) {
    this.binary = binary;
    this.home = home;
    this.options = options;
    this.port = port;
  }

  /** Whether there is a server program to start. */
  public static boolean isInstalled() {
    return ServerBinary.locate().isPresent();
  }

  /**
   * Starts a server, and returns once it answers.
   *
   * @param home holds its data and its log; a server that was there before keeps its tables
   * @param serverOptions override the defaults and the environment's options
   */
  public static PrivateDatabase start(Path home, String... serverOptions) {
    List<String> options = new ArrayList<>();
    Pattern.compile("\\s+")
        .splitAsStream(System.getenv().getOrDefault("SLUICE_MYSQLD_OPTIONS", ""))
        .filter(option -> !option.isEmpty())
        .forEach(options::add);
    options.addAll(List.of(serverOptions));
    try {
      Path absolute = Files.createDirectories(home).toRealPath();
      Files.setPosixFilePermissions(absolute, PosixFilePermissions.fromString("rwx------"));
      PrivateDatabase database =
          new PrivateDatabase(ServerBinary.find(), absolute, options, Ports.reservePair());
      database.start();
      return database;
    } catch (IOException e) {
      throw new SandboxException("The database could not be started", e);
    }
  }

  /** Starts the server again after {@link #stop} or a kill, on the same port. */
  public synchronized void start() {
    stop();
    try {
      if (!Files.exists(home.resolve("data"))) {
        SystemTables.create(binary, options, home.resolve("data"));
      }
      Path initFile =
          Files.writeString(home.resolve("init.sql"), ROOT_ACCOUNT.formatted(rootPassword));
      Process started =
          withOwnTemp(Tether.command(command(initFile)), home)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.appendTo(log().toFile()))
              .start();
      server = started;
      awaitAnswer(started);
      Files.delete(initFile);
    } catch (IOException e) {
      throw new SandboxException("The database could not be started", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop();
      throw new SandboxException("The database's start was interrupted", e);
    }
  }

  /** Starts the server again on a port that another has given up. */
  public synchronized void moveTo(int freePort) {
    stop();
    port = freePort;
    start();
  }

  /** Copies the stopped server's data to a new home, where it starts as another server. */
  public synchronized void copyTo(Path otherHome) throws IOException {
    Path data = Files.createDirectories(otherHome.resolve("data"));
    SystemTables.copy(home.resolve("data"), data);
  }

  public int port() {
    return port;
  }

  public String url() {
    return "jdbc:mysql://" + HOST + ":" + port;
  }

  public String rootPassword() {
    return rootPassword;
  }

  public boolean isMariaDb() {
    return binary.isMariaDb();
  }

  /** The running server's process id. */
  public synchronized long pid() {
    if (server == null) {
      throw new IllegalStateException("The database is stopped.");
    }
    return server.pid();
  }

  /** Connects as root. A statement may hold several, separated by semicolons. */
  public Connection connect() {
    try {
      return open();
    } catch (SQLException e) {
      throw new SandboxException("No connection to " + url(), e);
    }
  }

  /** Runs statements as root on one new connection, and fails at the first that fails. */
  public void execute(String script) {
    try (Connection connection = open();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      boolean hasRows = statement.execute(script);
      while (hasRows || statement.getUpdateCount() != -1) {
        hasRows = statement.getMoreResults();
      }
    } catch (SQLException e) {
      throw new SandboxException("A statement failed", e);
    }
  }

  /** Shuts the server down, and returns once it is gone. */
  public synchronized void stop() {
    if (server != null) {
      // Process.destroy would also close the tether's pipe, which kills the server.
      server.toHandle().destroy();
      server.onExit().completeOnTimeout(server, 60, TimeUnit.SECONDS).join();
      server.destroyForcibly().onExit().join();
      server = null;
    }
  }

  @Override
  public void close() {
    stop();
  }

  /** A starting server deletes the temporary tables in its folder, so no two may share one. */
  static ProcessBuilder withOwnTemp(ProcessBuilder server, Path folder) {
    server.environment().put("TMPDIR", folder.toAbsolutePath().toString());
    return server;
  }

  private List<String> command(Path initFile) {
    List<String> command = new ArrayList<>(binary.command());
    command.addAll(
        List.of(
            "--datadir=" + home.resolve("data"),
            "--init-file=" + initFile,
            "--bind-address=" + HOST,
            "--port=" + port,
            // Relative to the data directory, since a socket's path may have only about 100 bytes.
            "--socket=server.sock",
            "--pid-file=server.pid",
            "--skip-name-resolve",
            "--server-id=1",
            "--log-bin=binlog",
            "--binlog-format=ROW",
            "--character-set-server=utf8mb4",
            "--max-allowed-packet=256M"));
    if (!binary.isMariaDb()) {
      // MySQL 5.7 has no such plug-in.
      command.add("--loose-mysqlx=OFF");
    }
    command.addAll(options);
    return command;
  }

  private void awaitAnswer(Process started) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        open().close();
        return;
      } catch (SQLException e) {
        if (started.waitFor(50, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
          stop();
          throw new SandboxException("The database did not start. See " + log() + ".");
        }
      }
    }
  }

  private Connection open() throws SQLException {
    Properties properties = new Properties();
    properties.put("user", "root");
    properties.put("password", rootPassword);
    properties.put("allowMultiQueries", "true");
    properties.put("characterEncoding", "UTF-8");
    properties.put("sslMode", "DISABLED");
    properties.put("allowPublicKeyRetrieval", "true");
    return new com.mysql.cj.jdbc.Driver().connect(url(), properties);
  }

  private Path log() {
    return home.resolve("server.log");
  }
}
