package dev.sluice.database.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** With no replica to acknowledge it, a semi-synchronous commit stays logged and invisible. */
class VisibilityTest {
  @Test
  void aReadAfterTheWaitSeesACommitThatWasOnlyInTheBinlog() throws Exception {
    try (PrivateDatabase database =
            PrivateDatabase.start(Files.createTempDirectory(Path.of("target"), "database"));
        Session session =
            Session.open(Account.of(database.url(), "root", database.rootPassword()))) {
      database.execute("CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY)");
      database.execute(
          database.isMariaDb()
              ? "SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC, GLOBAL rpl_semi_sync_master_timeout = 600000, GLOBAL rpl_semi_sync_master_enabled = 1"
              : session.version().isMySqlBefore(80000)
                  ? "INSTALL PLUGIN rpl_semi_sync_master SONAME 'semisync_master.so'; SET GLOBAL rpl_semi_sync_master_timeout = 600000, GLOBAL rpl_semi_sync_master_enabled = 1"
                  : "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'; SET GLOBAL rpl_semi_sync_source_timeout = 600000, GLOBAL rpl_semi_sync_source_enabled = 1");
      Visibility visibility = new Visibility(session);
      List<List<String>> before = session.query("SHOW BINLOG EVENTS");
      CompletableFuture<Void> insert =
          CompletableFuture.runAsync(() -> database.execute("INSERT INTO d.t VALUES (1)"));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !session.query("SHOW BINLOG EVENTS").equals(before));
      BinlogPosition logged = BinlogStatus.read(session).end();
      assertThat(session.query("SELECT * FROM d.t")).isEmpty();

      FutureTask<List<List<String>>> read =
          new FutureTask<>(
              () -> {
                visibility.await(logged, null, Set.of());
                return session.query("SELECT * FROM d.t");
              });
      Thread reader = new Thread(read);
      reader.start();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> read.isDone() || reader.getState() == Thread.State.TIMED_WAITING);
      boolean newWords = !database.isMariaDb() && !session.version().isMySqlBefore(80000);
      database.execute(
          "SET GLOBAL rpl_semi_sync_%s_enabled = 0".formatted(newWords ? "source" : "master"));

      assertThat(read.get()).containsExactly(List.of("1"));
      insert.get();
    }
  }
}
