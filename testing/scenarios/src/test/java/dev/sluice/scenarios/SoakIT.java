package dev.sluice.scenarios;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.scenarios.kit.Canal;
import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Kafka;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A seeded random workload under seeded random faults, with the audit off. The tables are compared
 * whole after every few faults, so that a later reconcile cannot hide a wrong row for long.
 */
class SoakIT {
  private static final int FAULTS = Integer.getInteger("sluice.faults", 8);
  private static final long SEED = Long.getLong("sluice.seed", 1);

  /** An even seed runs on the embedded broker, to which the bridge appends without transactions. */
  private static final boolean EMBEDDED = SEED % 2 == 0;

  private static final int FAULTS_A_ROUND = 4;
  private static final String WRITES =
      Churn.userStatements("t_user")
          + """
          REPLACE INTO raw.unique_mail VALUES ({k} % 50, CONCAT('e', {j} % 50))
          UPDATE IGNORE raw.unique_mail SET email = CONCAT('E', {j} % 50) WHERE id = {k} % 50
          REPLACE INTO raw.alike VALUES (CONCAT(ELT(1 + {n} % 3, 'k', 'K', 'ķ'), {k} % 50), {n})
          DELETE FROM raw.alike WHERE id = CONCAT('k', {k} % 50)
          INSERT IGNORE INTO raw.root VALUES ({k} % 9); INSERT IGNORE INTO raw.parent (id, root) VALUES ({j} % 90, {k} % 9)
          INSERT IGNORE INTO raw.child SELECT {k} % 900, MIN(id) FROM raw.parent WHERE id >= {j} % 90
          UPDATE IGNORE raw.parent SET id = {j} % 90 WHERE id = {k} % 900; DELETE FROM raw.parent WHERE id = {j} % 900
          BEGIN; UPDATE raw.t_user SET age = (age + {n}) % 40 WHERE id BETWEEN {k} AND {k} + 50; DELETE FROM raw.t_user WHERE id = {j}; COMMIT
          """;

  private static final String WIDE =
      "SELECT c.id, p.root, u.name FROM %s.child c JOIN raw.parent p ON p.id = c.parent LEFT JOIN raw.t_user u ON u.id = c.id";
  private static final String TOTALS =
      "SELECT age, COUNT(*) AS n, SUM(id) AS total, MAX(id) AS most FROM raw.t_user GROUP BY age";

  private final Random dice = new Random(SEED);
  private final Server db = Server.start();
  private Kafka kafka;
  private Canal canal;
  private Sluice sluice;
  private Churn churn;
  private int minimumAge = 10;
  private int serial;

  @AfterEach
  void stop() {
    db.close();
  }

  @Test
  void theTablesEndRight() throws Exception {

    db.createUsers("t_user", 20_000);
    db.sql(
        """
        CREATE TABLE raw.unique_mail (id INT PRIMARY KEY, email VARCHAR(9) UNIQUE); CREATE TABLE clean.unique_mail LIKE raw.unique_mail;
        CREATE TABLE raw.alike (id VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT);
        CREATE TABLE raw.root (id INT PRIMARY KEY);
        CREATE TABLE raw.parent (id INT PRIMARY KEY, root INT, FOREIGN KEY (root) REFERENCES raw.root (id) ON DELETE CASCADE);
        CREATE TABLE raw.child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES raw.parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
        """);
    try (Kafka broker = EMBEDDED ? null : new Kafka();
        Canal server = new Canal(db, Map.of());
        Sluice product = new Sluice(db, tables()).set("canal", server.setting())) {
      if (!EMBEDDED) {
        product.set("kafka", broker.setting());
      }
      product.start();
      kafka = broker;
      canal = server;
      sluice = product;
      List<Map.Entry<String, Fault>> deck = new ArrayList<>();
      for (int done = 0; done < FAULTS; ) {
        try (Churn writes = new Churn(db, dice.nextLong(), 20_000, WRITES)) {
          churn = writes;
          for (int i = 0; i < FAULTS_A_ROUND && done < FAULTS; i++) {
            if (deck.isEmpty()) {
              deck.addAll(faults().entrySet());
              Collections.shuffle(deck, dice);
            }
            Map.Entry<String, Fault> fault = deck.remove(0);
            churn.awaitMore(50 + dice.nextInt(600));
            System.out.println("Fault " + ++done + " of seed " + SEED + ": " + fault.getKey());
            fault.getValue().strike();
          }
          churn.awaitMore(50);
        }
        db.awaitEqual(
            "SELECT id, name, age FROM raw.t_user WHERE age >= " + minimumAge,
            "SELECT id, name, age FROM clean.t_user");
        db.awaitEqual("SELECT * FROM raw.unique_mail", "SELECT * FROM clean.unique_mail");
        db.awaitEqual("SELECT * FROM raw.alike", "SELECT * FROM clean.alike");
        db.awaitEqual("SELECT * FROM raw.child", "SELECT * FROM clean.child");
        db.awaitEqual(WIDE.formatted("raw"), "SELECT id, root, name FROM clean.wide");
        db.awaitEqual(TOTALS, "SELECT age, n, total, most FROM clean.totals");
      }
      sluice.awaitCalm().expect(0, "verify");
    }
  }

  private interface Fault {
    void strike() throws Exception;
  }

  private Map<String, Fault> faults() {
    Map<String, Fault> faults = new LinkedHashMap<>();
    faults.put("kill -9 Sluice", () -> restart(() -> {}));
    if (EMBEDDED) {
      faults.put(
          "delete the data directory",
          () ->
              restart(
                  () ->
                      MoreFiles.deleteRecursively(
                          sluice.dataDir(), RecursiveDeleteOption.ALLOW_INSECURE)));
    } else {
      faults.put(
          "kill -9 Kafka",
          () -> {
            kafka.kill();
            kafka.start();
          });
      faults.put("expire Kafka's records", () -> kafka.expireLanes(2));
    }
    faults.put(
        "kill -9 Canal",
        () -> {
          canal.process().kill();
          canal.start();
        });
    faults.put(
        "kill -9 the database",
        () -> {
          Program.signal("KILL", List.of(db.database().pid()));
          db.database().start();
        });
    faults.put("fail over", () -> failOver(false));
    faults.put("fail over and lose the last commits", () -> failOver(true));
    faults.put(
        "pause Sluice",
        () -> {
          sluice.running().signal("STOP");
          churn.awaitMore(1_500);
          sluice.running().signal("CONT");
        });
    faults.put(
        "purge the binlog",
        () ->
            restart(
                () -> {
                  churn.awaitMore(100);
                  canal.process().kill();
                  db.purgeBinlogs();
                  canal.start();
                }));
    faults.put(
        "change the lanes", () -> restart(() -> sluice.set("lanes", "" + (2 + dice.nextInt(3)))));
    faults.put(
        "change the rule",
        () ->
            restart(
                () -> {
                  minimumAge = dice.nextInt(20);
                  sluice.tables(tables());
                }));
    faults.put(
        "restore the target",
        () ->
            db.sql(
                "BEGIN; UPDATE sluice.checkpoints SET stream = 1; DELETE FROM clean.t_user WHERE id % 7 = 0; COMMIT"));
    faults.put(
        "reorder columns",
        () ->
            db.sql(
                "ALTER TABLE raw.t_user MODIFY name VARCHAR(20) "
                    + (dice.nextBoolean() ? "FIRST" : "AFTER age")));
    faults.put(
        "add a column without logging it",
        () ->
            db.sql(
                "SET sql_log_bin = 0; ALTER TABLE raw.t_user ADD c"
                    + ++serial
                    + " INT DEFAULT 1 AFTER id"));
    faults.put(
        "cascade through another table",
        () -> db.sql("DELETE FROM raw.root WHERE id = " + dice.nextInt(9)));
    faults.put(
        "alter without changing a value",
        () ->
            db.sql(
                "ALTER TABLE raw.t_user ADD e%1$d INT FIRST, ADD INDEX i (age); ALTER TABLE raw.parent COMMENT '%1$d'; OPTIMIZE TABLE raw.child; ALTER TABLE raw.t_user DROP INDEX i"
                    .formatted(++serial)));
    faults.put(
        "pause the tables",
        () -> {
          db.sql("UPDATE sluice.targets SET paused = TRUE");
          churn.awaitMore(1_000);
          db.sql("UPDATE sluice.targets SET paused = FALSE");
        });
    faults.put(
        "lock a target",
        () ->
            db.sql(
                "LOCK TABLES clean."
                    + (dice.nextBoolean() ? "child" : "t_user")
                    + " READ; DO SLEEP(2)"));
    faults.put("truncate", () -> db.sql("TRUNCATE raw.alike"));
    faults.put(
        "log a statement",
        () ->
            db.sql(
                "SET binlog_format = 'STATEMENT'; UPDATE raw.t_user SET age = 39 - age WHERE id < 3000"));
    faults.put(
        "log minimal images",
        () ->
            db.sql(
                "SET binlog_row_image = 'MINIMAL'; UPDATE raw.t_user SET age = 39 - age WHERE id < 3000"));
    faults.put(
        "end an XA transaction across a crash",
        () -> {
          String id = "'x" + ++serial + "'";
          db.sql(
              "XA START %1$s; INSERT INTO raw.unique_mail VALUES (%2$d, 'xa%2$d'); XA END %1$s; XA PREPARE %1$s"
                  .formatted(id, 1_000 + serial));
          restart(() -> churn.awaitMore(10));
          db.sql((dice.nextBoolean() ? "XA COMMIT " : "XA ROLLBACK ") + id);
        });
    return faults;
  }

  private void failOver(boolean lossy) throws IOException {
    Server standby = db.standby();
    churn.awaitMore(300);
    standby.catchUpWith(db);
    if (lossy) {
      standby.stopReplicating();
      churn.awaitMore(300);
    }
    db.failOverTo(standby);
  }

  private void restart(Fault meanwhile) throws Exception {
    sluice.kill();
    meanwhile.strike();
    sluice.start();
  }

  private String tables() {
    return "- {from: raw.t_user, to: clean.t_user, keep: {old_enough: age >= "
        + minimumAge
        + "}}\n"
        + Sluice.copy("unique_mail")
        + Sluice.copy("alike")
        + Sluice.copy("child")
        + Sluice.view("wide", WIDE.formatted("clean"))
        + Sluice.view("totals", TOTALS);
  }
}
