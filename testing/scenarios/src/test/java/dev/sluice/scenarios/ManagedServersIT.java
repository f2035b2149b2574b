package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.sandbox.Ports;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** Imitates what managed servers and their tools do, and reads from a replica and from Galera. */
class ManagedServersIT {
  private static final String GALERA = "/usr/lib/galera/libgalera_smm.so";

  @Test
  void housekeepingCostsNoScanAndOtherTablesCanBeDeclaredHarmless() {
    Server db = Server.shared();
    db.createUsers("t_user", 100);
    db.sql(
        """
        CREATE TABLE mysql.rds_heartbeat2 (id INT PRIMARY KEY, value BIGINT); CREATE TABLE mysql.ha_health_check (id BIGINT, type CHAR(1) PRIMARY KEY);
        CREATE DATABASE percona; CREATE TABLE percona.checksums (chunk INT PRIMARY KEY, this_cnt INT); CREATE TABLE raw.ticks (n INT);
        """);
    String housekeeping =
        """
        SET binlog_format = 'STATEMENT';
        INSERT INTO mysql.rds_heartbeat2(id, value) values (1, 1483041015005) ON DUPLICATE KEY UPDATE value = value + 1;
        /* rds internal mark */ INSERT INTO mysql.ha_health_check (id, type) VALUES (1, 'm') ON DUPLICATE KEY UPDATE id = id + 1;
        REPLACE INTO `percona`.`checksums` (chunk, this_cnt) SELECT 1, COUNT(*) FROM `raw`.`t_user`;
        """;
    String tick = "SET binlog_format = 'STATEMENT'; INSERT INTO raw.ticks VALUES (1);";
    try (Sluice sluice = new Sluice(db, Sluice.users("t_user")).start().awaitCalm()) {
      assertNoScanFor(housekeeping, db, sluice);

      db.sql(tick.repeat(3));
      Wait.until("the suggestion")
          .until(() -> sluice.cli("status").output().contains("harmless-tables: [\"raw.ticks\"]"));
      db.awaitUsers("t_user");
      sluice.awaitCalm().stop();
      sluice.set("harmless-tables", "[raw.ticks]").start().awaitCalm();
      assertNoScanFor(tick, db, sluice);
    } finally {
      db.sql("DROP TABLE mysql.rds_heartbeat2, mysql.ha_health_check; DROP DATABASE percona");
    }
  }

  private static void assertNoScanFor(String statements, Server db, Sluice sluice) {
    db.awaitUsers("t_user");
    db.sql("UPDATE clean.t_user SET name = 'spoilt' WHERE id = 15;" + statements);
    db.sql("UPDATE raw.t_user SET name = CONCAT(name, '+') WHERE id = 20");
    db.awaitEqual(
        "SELECT name FROM raw.t_user WHERE id = 20", "SELECT name FROM clean.t_user WHERE id = 20");
    sluice.awaitCalm();
    assertThat(db.value("SELECT name FROM clean.t_user WHERE id = 15")).isEqualTo("spoilt");
  }

  @Test
  void checkWarnsOfAShortBinlogRetention() {
    Server db = Server.shared();
    db.createUsers("t_user", 1);
    db.sql(
        "CREATE TABLE mysql.rds_configuration (name VARCHAR(100), value VARCHAR(100)); INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', '3')");
    try (Sluice sluice = new Sluice(db, Sluice.users("t_user"))) {
      assertThat(sluice.expect(0, "check")).contains("only 180 minutes", "rds_set_configuration");
    } finally {
      db.sql("DROP TABLE mysql.rds_configuration");
    }
  }

  @Test
  void aServerThatIsTooOldIsRefusedByName() {
    Server db = Server.shared();
    assumeTrue(db.isMariaDb(), "Only MariaDB can give another version.");
    try (Server old = Server.start("--version=5.5.5-10.3.39-MariaDB");
        Sluice sluice =
            new Sluice(db, Sluice.users("t_user"))
                .account("source", old.database().url(), "reader")) {
      assertThat(sluice.expect(2, "check")).contains("MariaDB 10.3.39", "10.5");
    }
  }

  @Test
  void aReplicaThatIsStoppedOrLateShowsInStatus() throws Exception {
    try (Server primary = Server.withGtids()) {
      primary.createUsers("t_user", 100);
      primary.createUsers("other", 1);
      if (primary.isMariaDb()) {
        primary.sql("GRANT SLAVE MONITOR ON *.* TO reader@'127.0.0.1'");
      }
      Server target = Server.shared();
      try (Server replica = primary.standby();
          Sluice sluice =
              new Sluice(target, Sluice.users("t_user"))
                  .account("source", replica.database().url(), "reader")
                  .start()
                  .awaitCalm()) {
        replica.sql(replica.inItsWords("STOP SLAVE"));
        Wait.until("status names the replica")
            .until(() -> sluice.cli("status").output().contains("does not follow its primary"));
        assertThat(sluice.cli("status").status()).isEqualTo(1);

        replica.sql(replica.inItsWords("START SLAVE"));
        try (Connection holder = replica.database().connect();
            Statement hold = holder.createStatement()) {
          // The applier stays in a transaction on another table, and the replica falls behind.
          hold.execute("BEGIN; SELECT * FROM raw.other FOR UPDATE");
          primary.sql("UPDATE raw.other SET age = 2");
          Wait.until("the lag shows").until(() -> sluice.report().lagSeconds() >= 3);
          replica.sql("SET binlog_row_image = 'MINIMAL'; UPDATE raw.t_user SET age = 39 - age");
          target.awaitRows(
              replica.rows("SELECT * FROM raw.t_user WHERE age >= 10"),
              "SELECT * FROM clean.t_user");
        }
        sluice.awaitCalm().expect(0, "status");
      }
    }
  }

  @Test
  void galeraIsASourceButNoTarget() {
    Server target = Server.shared();
    assumeTrue(
        target.isMariaDb() && Files.exists(Path.of(GALERA)), "This needs MariaDB and galera-4.");
    int port = Ports.reservePair();
    try (Server node =
            Server.start(
                "--wsrep-on",
                "--wsrep-provider=" + GALERA,
                "--wsrep-cluster-address=gcomm://",
                "--wsrep-node-address=127.0.0.1:" + port,
                "--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:"
                    + port
                    + ";gcache.size=8M",
                "--wsrep-sst-method=skip",
                "--log-slave-updates");
        Sluice onNode = new Sluice(node, Sluice.users("t_user"));
        Sluice sluice =
            new Sluice(target, Sluice.users("t_user"))
                .account("source", node.database().url(), "reader")) {
      node.createUsers("t_user", 100);
      assertThat(onNode.expect(2, "check")).contains("Galera", "GET_LOCK");

      sluice.start().awaitCalm();
      node.sql("UPDATE raw.t_user SET age = 39 - age");
      target.awaitRows(
          node.rows("SELECT * FROM raw.t_user WHERE age >= 10"), "SELECT * FROM clean.t_user");
    }
  }
}
