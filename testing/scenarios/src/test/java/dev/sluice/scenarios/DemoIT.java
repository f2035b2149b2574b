package dev.sluice.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Account;
import dev.sluice.database.Session;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class DemoIT {
  private final Path scratch = Scratch.folder("demo");
  private final Path folder = scratch.resolve("a folder with spaces");

  @Test
  void cleansTheUsersOwnRowAndLeavesNothingBehind() throws Exception {
    Program demo = sluice("demo", "--dir", folder.toString());
    try {
      demo.awaitOutput("Ctrl-C");
      assertThat(demo.output()).contains("clean.t_user  (1, '张三', 20) (2, '李四', 10)\n");

      postThreeUsersAndGetTwo(demo);
      String dashboard = demo.output().replaceFirst("(?s).*Dashboard: (\\S+).*", "$1");
      assertThat(shell("curl '" + dashboard + "api/tables/t_user/apply?dry-run' -d '{}'"))
          .as("the demo allows Apply")
          .contains("\"gain\":1,", "clean.t_user");
      Account root = accountInTheClientFile();
      try (Session session = Session.open(root)) {
        session.execute("INSERT INTO raw.t_user VALUES (100, ' Grace ', 85), (101, 'Kid', 1)");
        Wait.until("the row is cleaned")
            .untilAsserted(
                () ->
                    assertThat(session.query("SELECT name FROM clean.t_user WHERE id >= 100"))
                        .containsExactly(List.of("Grace")));
        Wait.until("the views have rows")
            .ignoreExceptions()
            .untilAsserted(
                () ->
                    assertThat(
                            session.query(
                                "SELECT COUNT(*), (SELECT COUNT(DISTINCT country) FROM clean.order_wide) FROM clean.latest_order"))
                        .containsExactly(List.of("9", "5")));
        endTheShopsConnectionAndAwaitAnOrder(session);
      }
      Program verify = sluice("verify", folder.resolve("pipeline.yml").toString());
      assertThat(verify.awaitExit()).as(verify.output()).isZero();

      List<ProcessHandle> family = demo.family();
      demo.signal(ctrlC());
      assertThat(demo.awaitExit()).as(demo.output()).isZero();
      Program.awaitEnd(family);
      assertThat(folder.resolve("tmp")).isEmptyDirectory();
      assertThat(demo.output()).doesNotContain("\tat ", root.password().value());
    } finally {
      demo.kill();
    }
  }

  private static void endTheShopsConnectionAndAwaitAnOrder(Session session) {
    session
        .query(
            "SELECT id FROM information_schema.PROCESSLIST WHERE user = 'root' AND id <> CONNECTION_ID()")
        .forEach(row -> session.execute("KILL " + row.get(0)));
    String last = session.first("SELECT MAX(id) FROM raw.t_order").orElseThrow();
    Wait.until("the shop trades again")
        .until(
            () ->
                session.first("SELECT id FROM clean.t_order WHERE id > 20 + " + last).isPresent());
  }

  /** Runs the two curl commands as the demo prints them. */
  private static void postThreeUsersAndGetTwo(Program demo) throws IOException {
    List<String> curls = demo.output().lines().filter(line -> line.startsWith("  curl ")).toList();
    assertThat(shell(curls.get(0))).contains("\"inserted\":3");
    Wait.until("the rows are cleaned")
        .untilAsserted(
            () ->
                assertThat(shell(curls.get(1)))
                    .isEqualTo(
                        "[{\"id\":1,\"name\":\"张三\",\"age\":20},{\"id\":2,\"name\":\"李四\",\"age\":10}]\n"));
  }

  private static String shell(String command) throws IOException {
    Process shell = new ProcessBuilder("sh").redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (OutputStream input = shell.getOutputStream()) {
      input.write(command.getBytes(UTF_8));
    }
    return new String(shell.getInputStream().readAllBytes(), UTF_8);
  }

  private Program sluice(String... arguments) {
    return new Program(scratch.resolve(arguments[0] + ".log"), Map.of(), "sluice", arguments);
  }

  private Account accountInTheClientFile() throws IOException {
    Properties client = new Properties();
    client.load(new StringReader(Scratch.read(folder.resolve("client.cnf"))));
    return Account.of(
        "jdbc:mysql://" + client.getProperty("host") + ":" + client.getProperty("port"),
        client.getProperty("user"),
        client.getProperty("password"));
  }

  /** A build that runs in a shell's background ignores SIGINT, and so do all its children. */
  private static String ctrlC() throws IOException, InterruptedException {
    boolean ignored = new ProcessBuilder("sh", "-c", "kill -INT $$").start().waitFor() == 0;
    return ignored ? "TERM" : "INT";
  }
}
