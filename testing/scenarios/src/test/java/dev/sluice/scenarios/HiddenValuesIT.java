package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.report.TableReport;
import dev.sluice.scenarios.kit.Api;
import dev.sluice.scenarios.kit.RandomDdl;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Nothing that an entry hides comes in under another name, and no table stops for it. */
class HiddenValuesIT {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int ROUNDS = Integer.getInteger("sluice.rounds", 4);
  private static final int TABLES = 6;
  private static final String SHAPE =
      "(id INT PRIMARY KEY, name VARCHAR(40), ssn VARCHAR(40), note VARCHAR(40), email VARCHAR(40))";

  private final Server db = Server.shared();

  @Test
  void randomMigrationsWithStopsBetweenLeakNothing() {
    StringBuilder entries = new StringBuilder();
    for (int i = 0; i < TABLES; i++) {
      create("omits" + i, "SECRET", "plain");
      create("hashes" + i, "SECRET", "MAILBOX");
      create("open" + i, "plain", "plain");
      create("traded" + i, "plain", "plain");
      entries.append(
          """
          - {from: raw.omits#, to: clean.omits#, omit: ssn}
          - {from: raw.hashes#, to: clean.hashes#, omit: ssn, set: {email: "SHA2(email, 256)"}}
          - {from: raw.open#, to: clean.open#, admit: "*"}
          - {from: raw.traded#, to: clean.traded#}
          """
              .replace("#", "" + i));
    }
    RandomDdl ddl = new RandomDdl(db, SEED);
    Random dice = new Random(SEED);
    List<String> tables = db.rows("SHOW TABLES FROM raw");
    List<String> played = new ArrayList<>();
    try (Sluice sluice = new Sluice(db, entries.toString()).start().awaitCalm()) {
      for (int round = 0; round < ROUNDS; round++) {
        boolean stopped = round % 2 == 1;
        if (stopped) {
          sluice.kill();
        }
        for (int step = 0; step < 3; step++) {
          tables.forEach(table -> played.add(ddl.migrate(table)));
          if (step == 0) {
            assertThat(sluice.cli("preview").output())
                .as("seed %d: %s", SEED, played)
                .doesNotContain("SECRET");
          }
        }
        int pair = dice.nextInt(TABLES);
        played.add(ddl.swap("omits" + pair, "traded" + pair));
        tables.forEach(table -> db.sql("UPDATE raw." + table + " SET id = id + 10"));
        if (stopped) {
          sluice.start();
        }
        for (String table : tables) {
          awaitRight(
              table,
              ddl,
              "seed " + SEED + ": " + played.stream().filter(sql -> sql.contains(table)).toList());
        }
        sluice.awaitCalm();
      }
      Api api = Api.of(sluice.running());
      String shown =
          sluice.expect(0, "verify")
              + sluice.expect(0, "status")
              + sluice.expect(0, "check")
              + sluice.expect(0, "preview")
              + sluice.expect(0, "tail", "--from-beginning", "--no-follow")
              + tables.stream()
                  .map(
                      table ->
                          api.get(
                              200, "/api/tables/" + table + "/explain?key=" + (10 * ROUNDS + 1)))
                  .collect(joining())
              + sluice.runLog();
      assertThat(shown)
          .as("seed %d: %s", SEED, played)
          .contains("is held back")
          .doesNotContain("SECRET");
      // In a swap by three statements, each table is missing for a moment.
      assertThat(sluice.runLog().lines().filter(line -> line.contains("is stopped")))
          .allMatch(line -> line.contains("The source has no table"));
    }
  }

  @Test
  void aNewShardAndAStreamThatWasUndeployedTakeNoNewColumnUntilItIsAdmitted() {
    create("part_0", "SECRET", "plain");
    create("account", "SECRET", "plain");
    String entries =
        """
        - {from: raw.part_*, to: clean.parts, unique-across-shards: true, omit: ssn}
        - {name: accounts, from: raw.account, to: clean.account, omit: ssn, keep: note IS NOT NULL%s}
        """;
    try (Sluice sluice = new Sluice(db, entries.formatted("")).start().awaitCalm()) {
      sluice.expect(0, "stream undeploy", "accounts");
      db.sql(
          """
          ALTER TABLE raw.account CHANGE ssn old_ssn VARCHAR(40), ADD ssn VARCHAR(60), ADD city VARCHAR(9) DEFAULT 'Rome'; DROP TABLE clean.account;
          ALTER TABLE raw.part_0 CHANGE ssn old_ssn VARCHAR(40), ADD ssn VARCHAR(60);
          CREATE TABLE raw.part_1 LIKE raw.part_0; INSERT INTO raw.part_1 SELECT id + 10, name, old_ssn, note, email, ssn FROM raw.part_0;
          """);
      sluice.expect(0, "stream deploy", "accounts");

      db.awaitEqual("SELECT id, name, note, email FROM raw.account", "SELECT * FROM clean.account");
      db.awaitEqual(
          "SELECT id, name, note, email FROM raw.part_0 UNION SELECT id, name, note, email FROM raw.part_1",
          "SELECT * FROM clean.parts");
      assertThat(sluice.awaitCalm().expect(0, "status"))
          .contains("old_ssn of raw.part_1 is held back", "admit: [city]");

      sluice.stop();
      sluice.tables(entries.formatted(", admit: city")).start();
      db.awaitEqual(
          "SELECT id, name, note, email, city FROM raw.account", "SELECT * FROM clean.account");

      db.sql("ALTER TABLE raw.part_0 DROP name");
      db.awaitRows(
          List.of("11|plain1", "1|null"), "SELECT id, name FROM clean.parts WHERE id IN (1, 11)");
      db.sql("ALTER TABLE raw.part_1 DROP name");
      db.awaitEqual(
          "SELECT id, note, email FROM raw.part_0 UNION SELECT id, note, email FROM raw.part_1",
          "SELECT * FROM clean.parts");

      db.sql("ALTER TABLE raw.account DROP note, CHANGE old_ssn note VARCHAR(40)");
      sluice.awaitState("account", TableReport.State.STOPPED);
      assertThat(sluice.expect(2, "explain", "account", "1") + sluice.expect(2, "preview"))
          .contains("reads the column note, which is held back")
          .doesNotContain("SECRET");
    }
  }

  private void create(String table, String ssn, String email) {
    db.sql(
        "CREATE TABLE raw.%1$s %2$s; INSERT INTO raw.%1$s SELECT n, CONCAT('plain', n), CONCAT('%3$s', n), CONCAT('plain', -n), CONCAT('%4$s', n) FROM %5$s"
            .formatted(table, SHAPE, ssn, email, Server.numbers(3)));
  }

  /**
   * Each column of the target is one of the source's, with its values; an open table has them all.
   */
  private void awaitRight(String table, RandomDdl ddl, String history) {
    List<String> source = ddl.columns("raw", table);
    Wait.until(history)
        .failFast(
            history,
            () ->
                db.rows("SELECT * FROM clean." + table).toString().matches(".*(SECRET|MAILBOX).*"))
        .untilAsserted(
            () -> {
              List<String> target = ddl.columns("clean", table);
              assertThat(source).containsAll(target);
              if (table.startsWith("open")) {
                assertThat(target).isEqualTo(source);
              }
              String columns = String.join(", ", target);
              String cleaned =
                  table.startsWith("hashes")
                      ? columns.replace("email", "SHA2(email, 256)")
                      : columns;
              assertThat(db.rows("SELECT " + columns + " FROM clean." + table))
                  .isEqualTo(db.rows("SELECT " + cleaned + " FROM raw." + table));
            });
  }
}
