package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sandbox.Ports;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Release;
import dev.sluice.scenarios.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A new user's first minutes, with the release archive and {@code sluice init}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReleaseIT {
  private static final String SOURCE = "`raw 店_1`.`order: it's #1`";
  private static final String TARGET = "`raw 店_1_clean`.`order: it's #1`";

  private final Server db = Server.shared();
  private final Release release = new Release();
  private final String server = "127.0.0.1:" + db.database().port();

  ReleaseIT() throws IOException, InterruptedException {
    db.sql(
        """
        CREATE DATABASE `raw 店_1`;
        CREATE TABLE `raw 店_1`.keyless (id INT UNIQUE);
        CREATE TABLE %1$s (`key` INT PRIMARY KEY, `名 "a"``b` VARCHAR(20), `select` INT);
        INSERT INTO %1$s VALUES (1, ' 张三 ', 20), (2, ' ', 10), (3, NULL, 5);
        CREATE USER app@'127.0.0.1' IDENTIFIED BY '%2$s';
        GRANT SELECT ON `raw 店_1`.* TO app@'127.0.0.1';
        """
            .formatted(SOURCE, Server.PASSWORD));
    for (String role : new String[] {"INIT", "SOURCE", "TARGET"}) {
      release.environment().put("SLUICE_" + role + "_PASSWORD", Server.PASSWORD);
    }
  }

  @AfterAll
  void removeRelease() throws IOException, InterruptedException {
    release.remove();
  }

  @Test
  void cleansATableFromTheAnswersToInit() throws IOException {
    String said = release.expect(0, server + "\napp\n7\n2\n\n", "sluice", "init", "my file.yml");
    assertThat(said)
        .contains("raw 店_1.keyless  (no key)", "Give numbers from 1 to 2", "check 'my file.yml'")
        .doesNotContain("Mend");
    db.sql(
        said.lines()
            .filter(line -> line.endsWith(";"))
            .collect(joining("\n"))
            .replace("<'password'>", "'" + Server.PASSWORD + "'"));
    release.expect(0, "", "sluice", "check", "my file.yml");

    Path file = release.work().resolve("my file.yml");
    assertThat(file).content().doesNotContain(Server.PASSWORD);
    Files.writeString(
        file,
        Files.readString(file).replaceAll("# (keep:|set:|omit:|  filled:|  .*: \"TRIM)", "$1"));
    Program run = release.start("", "sluice", "run", "my file.yml");
    try {
      run.awaitOutput("Ready");
      db.sql("INSERT INTO " + SOURCE + " VALUES (4, ' Grace', 85), (5, '', 1)");
      db.awaitEqual(
          "SELECT `key`, TRIM(`名 \"a\"``b`), `select` FROM " + SOURCE + " WHERE `key` IN (1, 4)",
          "SELECT * FROM " + TARGET);
      assertThat(run.stop()).as(run.output()).isZero();
    } finally {
      run.kill();
    }
  }

  @Test
  void initRefusesAndWritesNothing() throws IOException {
    Path taken = Files.writeString(release.work().resolve("taken.yml"), "mine");
    assertThat(init(2, "taken.yml", SOURCE)).contains("never overwrites");
    assertThat(taken).hasContent("mine");

    assertThat(init(2, "new.yml", SOURCE, "--to-database", "raw 店_1")).contains("cannot be");
    assertThat(init(2, "new.yml", SOURCE, "--name", "a b")).contains("at most 48");
    assertThat(release.work().resolve("new.yml")).doesNotExist();
  }

  @Test
  void initTakesATableWithoutAKey() {
    assertThat(init(0, "keyless.yml", "raw 店_1.keyless")).contains("check keyless.yml");
    assertThat(release.work().resolve("keyless.yml")).content().contains("raw 店_1.keyless");
  }

  @Test
  void initNamesASettingThatWouldBlockAStart() {
    db.sql("SET GLOBAL binlog_format = 'MIXED'");
    try {
      assertThat(init(0, "mixed.yml", SOURCE, "--to-server", "db2:3307"))
          .contains(
              "binlog_format is MIXED", "GRANT ALL ON `raw 店\\_1\\_clean`.*", "target's admin")
          .doesNotContain("may not ask");
    } finally {
      db.sql("SET GLOBAL binlog_format = 'ROW'");
    }
    assertThat(release.work().resolve("mixed.yml")).content().contains("jdbc:mysql://db2:3307");
  }

  @Test
  void canalKeepsItsLogInTheUsersHome() {
    release.environment().put("CANAL_PORT", String.valueOf(Ports.reservePair()));
    try {
      release.expect(0, "", "startup.sh");
      assertThat(release.work().resolve(".local/state/sluice/canal/canal.log")).isNotEmptyFile();
    } finally {
      assertThat(release.expect(0, "", "stop.sh")).contains("has stopped");
    }
  }

  @Test
  void completesCommandsAndTellsItsVersion() {
    assertThat(release.expect(0, "", "sluice", "completion")).contains("complete -F", "--repair");
    assertThat(release.expect(0, "", "sluice", "--version"))
        .isEqualToIgnoringNewLines(
            release.home().getFileName().toString().replace("sluice-", "Sluice "));
  }

  private String init(int status, String file, String table, String... more) {
    Stream<String> usual =
        Stream.of("init", file, "--server", server, "--user", "app", "--table", table);
    return release.expect(
        status, "", "sluice", Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
  }
}
