package dev.sluice.scenarios.kit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The product as a user has it: a pipeline file and bin/sluice. The audit is off unless a test sets
 * it.
 */
public final class Sluice implements AutoCloseable {
  /** The file's entry for a table of {@link Server#createUsers}. */
  public static String users(String name) {
    return "- {from: raw.%s, to: clean.%s, keep: {old_enough: age >= 10}}\n".formatted(name, name);
  }

  /** The file's entry for a table that is copied as it is. */
  public static String copy(String name) {
    return "- {from: raw.%s, to: clean.%s}\n".formatted(name, name);
  }

  /** The file's entry for a view in the database clean. */
  public static String view(String name, String select) {
    return "- {to: clean." + name + ", select: " + JSON.toJSONString(select) + "}\n";
  }

  /** A finished command. */
  public record Result(int status, String output) {}

  private Oracle target;
  private final Path home = Scratch.folder("sluice");
  private final Map<String, String> settings = new LinkedHashMap<>();

  /**
   * The processes are short-lived, so the optimising compiler would only take the cores from them.
   * A JVM prints a warning if one in a namespace has its process id, and so its file of counters.
   */
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "DB_PASSWORD",
              Server.PASSWORD,
              "SLUICE_JAVA_OPTS",
              "-XX:TieredStopAtLevel=1 -XX:-UsePerfData"));

  private Program running;
  private String program = "sluice";

  public Sluice(Server server, String tables) {
    this.target = server;
    set("name", "test").set("data-dir", '"' + dataDir().toString() + '"').set("audit", "off");
    account("source", server.database().url(), "reader")
        .account("target", server.database().url(), "writer")
        .tables(tables);
  }

  /** Sets a top-level key of the file. */
  @CanIgnoreReturnValue
  public Sluice set(String key, String yaml) {
    settings.put(key, yaml);
    Scratch.write(
        file(),
        settings.entrySet().stream()
            .map(setting -> setting.getKey() + ": " + setting.getValue() + "\n")
            .collect(joining()));
    return this;
  }

  @CanIgnoreReturnValue
  public Sluice account(String role, String url, String user) {
    return set(role, "{url: \"%s\", user: %s, password: \"${DB_PASSWORD}\"}".formatted(url, user));
  }

  @CanIgnoreReturnValue
  public Sluice tables(String yaml) {
    return set("tables", "\n" + yaml);
  }

  /** Runs this {@code bin/sluice} from now on, or with "sluice" the checkout's own. */
  @CanIgnoreReturnValue
  public Sluice program(String path) {
    program = path;
    return this;
  }

  /** Says that the target is now this server. */
  public void reportsOn(Oracle server) {
    target = server;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public Path file() {
    return home.resolve("pipeline.yml");
  }

  public Path dataDir() {
    return home.resolve("data dir");
  }

  /** All that {@code sluice run} has printed, over all its starts. */
  public String runLog() {
    return Scratch.read(home.resolve("run.log"));
  }

  public Program running() {
    return running;
  }

  /** Starts a command that goes on running, without waiting for it. */
  public Program launch(String command, String... options) {
    return new Program(
        home.resolve(command + ".log"), environment, program, arguments(command, options));
  }

  /** Starts {@code sluice run}, and waits for Ready. */
  @CanIgnoreReturnValue
  public Sluice start() {
    return start("run");
  }

  @CanIgnoreReturnValue
  public Sluice start(String command) {
    running = launch(command);
    running.awaitOutput("Ready");
    return this;
  }

  public void stop() {
    assertThat(running.stop()).as(running.output()).isZero();
  }

  public void kill() {
    running.kill();
  }

  public Result cli(String command, String... options) {
    Map<String, String> brief = new HashMap<>(environment);
    // A command ends before most of what it would compile is used again.
    brief.put(
        "SLUICE_JAVA_OPTS",
        environment.getOrDefault("SLUICE_JAVA_OPTS", "") + " -XX:CompileThresholdScaling=5");
    Program ran =
        new Program(home.resolve("commands.log"), brief, program, arguments(command, options));
    Result result = new Result(ran.awaitExit(), ran.output());
    assertThat(result.output).doesNotContain("\tat ", Server.PASSWORD);
    return result;
  }

  /** Runs a command that must exit with this status, and returns its output. */
  @CanIgnoreReturnValue
  public String expect(int status, String command, String... options) {
    Result result = cli(command, options);
    assertThat(result.status).as(result.output).isEqualTo(status);
    return result.output;
  }

  /** What the bridge last said about itself. */
  public BridgeReport report() {
    return StoredJson.read(
        target.value(
            "SELECT report FROM sluice.bridges WHERE pipeline = '" + settings.get("name") + "'"),
        BridgeReport.class);
  }

  /** The report on a table of the database clean, or on an entry of another name. */
  public TableReport table(String name) {
    return report()
        .table("clean." + name)
        .or(() -> report().table(name))
        .orElseThrow(() -> new AssertionError("No report on " + name));
  }

  public void awaitState(String name, TableReport.State state) {
    Wait.until(name + " is " + state)
        .untilAsserted(
            () -> assertThat(table(name).state()).as(table(name).detail()).isEqualTo(state));
  }

  public void awaitTrouble(String text) {
    Wait.until("trouble").untilAsserted(() -> assertThat(report().trouble()).contains(text));
  }

  /** Waits until every table is live and nothing is in flight. */
  @CanIgnoreReturnValue
  public Sluice awaitCalm() {
    Wait.until("all tables are live")
        .during(Duration.ofMillis(1_200))
        .untilAsserted(
            () -> {
              BridgeReport report = report();
              assertThat(report.tables())
                  .isNotEmpty()
                  .allMatch(table -> table.state() == TableReport.State.LIVE);
              assertThat(report.trouble()).isEmpty();
              assertThat(report.recordsBehind() + report.lagSeconds()).isZero();
            });
    return this;
  }

  @Override
  public void close() {
    if (running != null) {
      kill();
    }
    if (Files.exists(dataDir())) {
      Scratch.delete(dataDir());
    }
    assertThat(runLog() + Scratch.read(home.resolve("bridge.log"))).doesNotContain(Server.PASSWORD);
  }

  private String[] arguments(String command, String... options) {
    return Stream.concat(
            Stream.concat(Splitter.on(' ').splitToStream(command), Stream.of(file().toString())),
            Stream.of(options))
        .toArray(String[]::new);
  }
}
