package dev.sluice.benchmark.contender;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Folders;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** {@code bin/sluice run}, with a file that sets nothing but the servers and the tables. */
public final class Sluice implements Contender {
  private static final Pattern SCAN = Pattern.compile("reconcil|copying");
  private static final String STATE = "sluice";
  private static final String KEPT_STATE = "bookmark";

  private final Server server;
  private final List<Table> tables;
  private final Path home;

  public Sluice(Server server, List<Table> tables, Path home) throws IOException {
    this(server, tables, "", home);
  }

  /** With more lines at the end of the file, which may go on with the list of tables. */
  public Sluice(Server server, List<Table> tables, String more, Path home) throws IOException {
    this(server, server.url(), tables, more, home);
  }

  /** With a target of its own, on which the account writer has the source's password. */
  public Sluice(Server server, String target, List<Table> tables, String more, Path home)
      throws IOException {
    this.server = server;
    this.tables = tables;
    this.home = Files.createDirectories(home);
    Files.writeString(
        file(),
        """
        name: benchmark
        data-dir: "%1$s"
        source: {url: "%2$s", user: reader, password: "${DB_PASSWORD}"}
        target: {url: "%4$s", user: writer, password: "${DB_PASSWORD}"}
        tables:
        %3$s
        """
            .formatted(
                dataDir(),
                "jdbc:mysql://127.0.0.1:" + server.sourcePort(),
                tables.stream().map(Sluice::entry).collect(joining("\n")) + "\n" + more,
                target));
  }

  /** Asking also makes the script build its jars, which must not happen on the clock. */
  public static String version(Path scratch) throws IOException, InterruptedException {
    Child child =
        new Child(
            scratch.resolve("version.log"),
            Map.of("SLUICE_JAVA_OPTS", ""),
            List.of(script(), "--version"));
    child.awaitSuccess();
    return child.output().lines().reduce("", (earlier, later) -> later);
  }

  public static String javaOptions() {
    return System.getenv().getOrDefault("SLUICE_JAVA_OPTS", "");
  }

  public Path dataDir() {
    return home.resolve("data");
  }

  @Override
  public void forget() throws IOException {
    Folders.delete(dataDir());
    server.unlogged("DROP DATABASE IF EXISTS " + STATE);
  }

  @Override
  public Running start() throws IOException {
    return start("");
  }

  public Running start(String moreJavaOptions) throws IOException {
    return new Running(List.of(command("run", moreJavaOptions)), "and starts again");
  }

  public Child command(String command, String moreJavaOptions) throws IOException {
    return new Child(
        log(command),
        Map.of(
            "DB_PASSWORD",
            server.password(),
            "SLUICE_JAVA_OPTS",
            javaOptions() + " " + moreJavaOptions),
        List.of(script(), command, file().toString()));
  }

  @Override
  public void bookmark() throws Exception {
    forget();
    try (Running running = start()) {
      awaitStreaming(running);
    }
    Folders.copy(dataDir(), home.resolve(KEPT_STATE));
    copyDatabase(STATE, KEPT_STATE);
  }

  @Override
  public void rewind() throws IOException, SQLException {
    Folders.copy(home.resolve(KEPT_STATE), dataDir());
    copyDatabase(KEPT_STATE, STATE);
  }

  @Override
  public void awaitStreaming(Running running) throws Exception {
    running.awaitOutput("Ready");
    running.await("a live table", () -> reported("tables[0].state").equals("LIVE"));
    Marker.sendThrough(server, tables.get(0), running);
  }

  /** Waits until every table is live, and nothing has been waiting for three seconds. */
  public void awaitCalm(Running running) throws Exception {
    running.awaitOutput("Ready");
    Stopwatch calm = Stopwatch.createStarted();
    running.await(
        "calm",
        () -> {
          String report = String.join("", server.column("SELECT report FROM sluice.bridges"));
          if (!report.contains("LIVE")
              || Pattern.compile(
                      "COPYING|SETTLING|RECONCILING|PAUSED|STOPPED|(lagSeconds|recordsBehind)\":[1-9]")
                  .matcher(report)
                  .find()) {
            calm.reset().start();
          }
          Thread.sleep(200);
          return calm.elapsed().toSeconds() >= 3;
        });
  }

  /** One value of the bridge's latest report, or nothing. */
  public String reported(String jsonPath) throws SQLException {
    return String.join(
        "",
        server.column(
            "SELECT COALESCE(JSON_VALUE(report, '$.value."
                + jsonPath
                + "'), '') FROM sluice.bridges"));
  }

  /** Whether the latest run says that it copied or reconciled a table. */
  public boolean scannedSource() throws IOException {
    return SCAN.matcher(Files.readString(log("run"))).find();
  }

  private Path log(String command) {
    return home.resolve("sluice-" + command + ".log");
  }

  public Path file() {
    return home.resolve("pipeline.yml");
  }

  private void copyDatabase(String from, String to) throws SQLException {
    server.unlogged("CREATE OR REPLACE DATABASE " + to);
    for (String table : server.column("SHOW TABLES FROM " + from)) {
      server.unlogged(
          "CREATE TABLE %2$s.%3$s LIKE %1$s.%3$s; INSERT INTO %2$s.%3$s SELECT * FROM %1$s.%3$s"
              .formatted(from, to, table));
    }
  }

  private static String script() {
    return System.getenv()
        .getOrDefault("SLUICE", System.getProperty("sluice.home") + "/bin/sluice");
  }

  private static String entry(Table table) {
    return "  - {from: %s, to: %s, keep: %s%s}"
        .formatted(
            table.source(),
            table.target(),
            mapping(table.shape().keep()),
            table.shape().set().isEmpty() ? "" : ", set: " + mapping(table.shape().set()));
  }

  private static String mapping(Map<String, String> rules) {
    return rules.entrySet().stream()
        .map(rule -> rule.getKey() + ": \"" + rule.getValue() + '"')
        .collect(joining(", ", "{", "}"));
  }
}
