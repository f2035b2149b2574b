package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Another server takes the place of the one that is both source and target. A row of the target is
 * spoilt beforehand: only a scan would mend it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverIT {
  private static final int ROWS = 2_000;
  private static final String SPOILT = "SELECT COUNT(*) FROM clean.quiet WHERE name = 'spoilt'";

  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.withGtids();
    db.createUsers("t_user", ROWS);
    db.createUsers("quiet", 20);
    sluice = new Sluice(db, Sluice.users("t_user") + Sluice.users("quiet")).start();
  }

  @AfterAll
  static void stop() {
    sluice.close();
    db.close();
  }

  @BeforeEach
  void spoil() {
    sluice.awaitCalm();
    db.sql("UPDATE clean.quiet SET name = 'spoilt' WHERE id = 15");
  }

  private static void write() {
    db.sql(
        "UPDATE raw.t_user SET age = (age + 7) % 40; DELETE FROM raw.t_user ORDER BY id LIMIT 20");
  }

  private static void awaitRightWithoutAScan() {
    write();
    db.awaitUsers("t_user");
    sluice.awaitCalm();
    assertThat(db.value(SPOILT)).as(sluice::runLog).isEqualTo("1");
  }

  @Test
  @Order(1)
  void whileRunningAndThenWhileStopped() throws IOException {
    Server standby = db.standby();
    write();
    db.awaitUsers("t_user");
    sluice.awaitCalm();
    standby.catchUpWith(db);
    db.failOverTo(standby);
    awaitRightWithoutAScan();

    standby = db.standby();
    awaitRightWithoutAScan();
    sluice.stop();
    write();
    standby.catchUpWith(db);
    db.failOverTo(standby);
    write();
    sluice.start();
    awaitRightWithoutAScan();
  }

  @Test
  @Order(2)
  void aNewServerThatLacksOnlyTheTargetsLastCommitsIsGivenThemAgain() throws Exception {
    Server standby = db.standby();
    write();
    db.awaitUsers("t_user");
    sluice.awaitCalm();
    try (Connection holder = db.database().connect();
        Statement hold = holder.createStatement()) {
      hold.execute("BEGIN; SELECT * FROM sluice.counts FOR UPDATE");
      write();
      standby.catchUpWith(db);
      standby.stopReplicating();
    }
    db.awaitUsers("t_user");
    // A new file makes the bridge save a position beyond all that the standby has.
    db.sql("FLUSH BINARY LOGS");
    sluice.awaitCalm();
    db.failOverTo(standby);

    awaitRightWithoutAScan();
  }

  @Test
  @Order(3)
  void aNewServerThatLacksPublishedChangesIsReconciled() throws IOException {
    Server standby = db.standby();
    standby.catchUpWith(db);
    standby.stopReplicating();
    write();
    db.awaitUsers("t_user");
    db.failOverTo(standby);

    db.awaitUsers("quiet");
    write();
    db.awaitUsers("t_user");
  }

  @Test
  @Order(4)
  void aUrlMayListSeveralHosts() throws IOException {
    Server standby = db.standby();
    standby.sql("SET GLOBAL read_only = 1");
    String url = standby.database().url() + ",127.0.0.1:" + db.database().port();
    sluice.stop();
    sluice.account("source", url, "reader").account("target", url, "writer").start();
    awaitRightWithoutAScan();

    standby.catchUpWith(db);
    db.close();
    standby.stopReplicating();
    standby.sql("SET GLOBAL read_only = 0");
    db = standby;
    sluice.reportsOn(standby);
    awaitRightWithoutAScan();
  }
}
