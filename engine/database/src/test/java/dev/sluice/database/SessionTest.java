package dev.sluice.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.pipeline.Account;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The server counts dropped connections as a whole, so the test that drops none comes first. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SessionTest {
  private static PrivateDatabase database;
  private static Session observer;

  @BeforeAll
  static void start() throws IOException {
    database = PrivateDatabase.start(Files.createTempDirectory(Path.of("target"), "database"));
    database.execute("CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY)");
    observer = open();
  }

  @AfterAll
  static void stop() {
    observer.close();
    database.close();
  }

  @Test
  @Order(1)
  void anIdleSessionSignsOffAndRollsBack() {
    String dropped = "SHOW GLOBAL STATUS LIKE 'Aborted_clients'";
    List<List<String>> before = observer.query(dropped);
    Session session = open();
    String id = session.first("SELECT CONNECTION_ID()").orElseThrow();
    session.execute("BEGIN");
    session.execute("INSERT INTO d.t VALUES (1)");

    session.close();

    awaitConnections(0, "ID = " + id);
    assertThat(observer.query(dropped)).isEqualTo(before);
    assertThat(observer.query("SELECT * FROM d.t")).isEmpty();
  }

  @Test
  void closingFreesAThreadThatWaitsForTheServer() {
    observer.query("SELECT GET_LOCK('held', 0)");
    Session session = open();
    CompletableFuture<Void> waiter =
        CompletableFuture.runAsync(() -> session.execute("DO GET_LOCK('held', 3600)"));
    awaitConnections(1, "STATE = 'User lock'");

    session.close();

    assertThatThrownBy(waiter::join).hasCauseInstanceOf(DatabaseException.class);
  }

  @Test
  void closingDoesNotReadAnEndlessResultToItsEnd() {
    Session session = open();
    String table = "information_schema.COLLATIONS";
    Sql endless = Sql.of("SELECT 1 FROM %1$s a, %1$s b, %1$s c, %1$s d, %1$s e".formatted(table));

    assertThatThrownBy(
            () ->
                session.stream(
                    endless,
                    row -> {
                      CompletableFuture.runAsync(session::close).join();
                      return true;
                    }))
        .isInstanceOf(DatabaseException.class);
  }

  private static Session open() {
    return Session.open(Account.of(database.url(), "root", database.rootPassword()));
  }

  private static void awaitConnections(int count, String condition) {
    String query = "SELECT 1 FROM information_schema.PROCESSLIST WHERE " + condition;
    await().atMost(Duration.ofMinutes(1)).until(() -> observer.query(query).size() == count);
  }
}
