package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import org.junit.jupiter.api.Test;

/** A source whose settings are not the usual ones, or stop being so. */
class HostileServerIT {
  @Test
  void noGlobalSettingChangesTheResultOrBlocksAMigration() {
    try (Server db = Server.start()) {
      db.createUsers("t_user", 300);
      db.sql(
          """
          CREATE TABLE raw.parent (id INT PRIMARY KEY); INSERT INTO raw.parent VALUES (1), (2);
          CREATE TABLE raw.child (id INT PRIMARY KEY, parent INT, name VARCHAR(9), FOREIGN KEY (parent) REFERENCES raw.parent (id) ON DELETE CASCADE);
          INSERT INTO raw.child VALUES (1, 1, 'É'), (2, 2, 'é');
          SET GLOBAL init_connect = 'SET NAMES latin1, autocommit = 0, sql_select_limit = 1, max_join_size = 2',
            GLOBAL sql_quote_show_create = 0, GLOBAL completion_type = 'CHAIN', GLOBAL sql_auto_is_null = 1,
            GLOBAL max_error_count = 0, GLOBAL sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', GLOBAL lc_messages = 'de_DE';
          SET GLOBAL TRANSACTION ISOLATION LEVEL SERIALIZABLE;
          """);
      try (Sluice sluice =
          new Sluice(
                  db,
                  Sluice.users("t_user")
                      + "- {from: raw.child, to: clean.child, keep: \"name = 'e'\"}")
              .start()
              .awaitCalm()) {
        db.awaitEqual("SELECT * FROM raw.child", "SELECT * FROM clean.child");
        db.sql(
            "SET lock_wait_timeout = 10; ALTER TABLE raw.t_user ADD note INT; ALTER TABLE clean.t_user COMMENT 'mine'; DELETE FROM raw.parent WHERE id = 1");

        db.awaitEqual("SELECT * FROM raw.child", "SELECT * FROM clean.child");
        db.awaitEqual("SELECT * FROM raw.t_user WHERE age >= 10", "SELECT * FROM clean.t_user");
        sluice.awaitCalm().expect(0, "verify");
        sluice.expect(0, "status");
      }
    }
  }

  @Test
  void aSourceThatBecomesAReplicaWithoutLoggingIsUnhealthyAndThenReconciled() {
    try (Server primary = Server.start();
        Server db = Server.start("--server-id=2", "--log-slave-updates=OFF")) {
      primary.createUsers("t_user", 50);
      db.createUsers("t_user", 50);
      try (Sluice sluice = new Sluice(db, Sluice.users("t_user")).start().awaitCalm()) {
        db.replicateFromNowOn(primary);
        primary.sql("UPDATE raw.t_user SET age = age + 7");
        db.awaitEqual("SELECT 7 + 1", "SELECT age FROM raw.t_user WHERE id = 1");
        sluice.awaitTrouble("does not write replicated changes");
        assertThat(sluice.expect(1, "status")).contains("log_slave_updates");

        db.stopReplicating();
        db.awaitUsers("t_user");
        assertThat(sluice.awaitCalm().expect(0, "status"))
            .containsPattern("Last error: .*\\(mended\\)");
      }
    }
  }
}
