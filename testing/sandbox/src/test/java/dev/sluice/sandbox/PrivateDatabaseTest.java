package dev.sluice.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateDatabaseTest {
  @TempDir Path folder;

  @Test
  void keepsItsRowsAndItsPortAcrossARestart() throws SQLException {
    try (PrivateDatabase database = PrivateDatabase.start(folder.resolve("a home with spaces"))) {
      database.execute("CREATE DATABASE d; CREATE TABLE d.t (v TEXT); INSERT d.t VALUES ('张三');");
      database.stop();
      assertThatThrownBy(database::connect).isInstanceOf(SandboxException.class);
      database.start();

      try (Connection connection = database.connect();
          ResultSet row =
              connection
                  .createStatement()
                  .executeQuery(
                      "SELECT CONCAT_WS(' ', v, @@binlog_format, @@bind_address) FROM d.t")) {
        assertThat(row.next()).isTrue();
        assertThat(row.getString(1)).isEqualTo("张三 ROW 127.0.0.1");
      }
      assertThatThrownBy(() -> database.execute("SELECT 1; SELECT * FROM d.absent"))
          .hasMessageContaining("d.absent");
      assertThatThrownBy(() -> DriverManager.getConnection(database.url(), "root", ""))
          .hasMessageContaining("Access denied");
    }
  }

  @Test
  void diesWithAKilledJvm() throws Exception {
    Process owner =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Owner.class.getName(),
                folder.toString())
            .start();
    try (BufferedReader output = owner.inputReader()) {
      ProcessHandle server = ProcessHandle.of(Long.parseLong(output.readLine())).orElseThrow();
      owner.destroyForcibly();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(server.info().command()).isEmpty());
    } finally {
      owner.destroyForcibly();
    }
  }

  static final class Owner {
    public static void main(String[] arguments) throws InterruptedException {
      System.out.println(PrivateDatabase.start(Path.of(arguments[0])).pid());
      Thread.currentThread().join();
    }
  }
}
