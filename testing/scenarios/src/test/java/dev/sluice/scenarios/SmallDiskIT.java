package dev.sluice.scenarios;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The data-dir is on a disk of 200 MB. Making one needs the right to mount. */
class SmallDiskIT {
  private static final int MEGABYTES = Integer.getInteger("sluice.megabytes", 400);
  private static final String FILES = "SELECT id, MD5(body) FROM %s.files";

  private static Path disk;
  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() throws IOException {
    disk = Scratch.folder("disk");
    assumeTrue(
        run("mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk.toString()),
        "A tmpfs cannot be mounted");
    db = Server.start();
    db.createUsers("t_user", 500);
    db.sql("CREATE TABLE raw.files (id INT PRIMARY KEY, body LONGTEXT)");
    sluice =
        new Sluice(db, Sluice.users("t_user") + Sluice.copy("files"))
            .set("data-dir", disk.resolve("data").toString())
            .start()
            .awaitCalm();
  }

  @AfterAll
  static void stop() throws IOException {
    if (sluice != null) {
      sluice.close();
      db.close();
      assertThat(run("umount", "-l", disk.toString())).isTrue();
    }
  }

  /** The text is random, so that it does not compress. */
  @Test
  void itCarriesMoreChangesThanItHolds() throws SQLException {
    int logged = sluice.runLog().length();
    Random dice = new Random(1);
    byte[] noise = new byte[750_000];
    try (Connection connection = db.database().connect();
        PreparedStatement write =
            connection.prepareStatement(
                "INSERT INTO raw.files VALUES (?, ?) ON DUPLICATE KEY UPDATE body = VALUES(body)")) {
      for (int i = 0; i < MEGABYTES; i++) {
        dice.nextBytes(noise);
        write.setInt(1, i % 20);
        write.setString(2, Base64.getEncoder().encodeToString(noise));
        write.execute();
      }
    }

    db.awaitEqual(FILES.formatted("raw"), FILES.formatted("clean"));
    assertThat(sluice.runLog().substring(logged)).doesNotContain("starts again", "reconcil");
  }

  @Test
  void changesWaitWhileSomethingElseFillsIt() throws IOException {
    try (Churn churn = Churn.users(db, "t_user", 500)) {
      assertThat(run("dd", "if=/dev/zero", "of=" + disk.resolve("filler"), "bs=4096")).isFalse();
      Wait.until("status names the disk")
          .until(() -> sluice.cli("status").output().matches("(?s).*is (nearly )?full.*"));
      churn.awaitMore(2_000);
      Files.delete(disk.resolve("filler"));
    }
    db.awaitUsers("t_user");
    sluice.awaitCalm();
  }

  @Test
  void appliedRecordsLeaveItInTime() {
    sluice.stop();
    sluice.set("retention", "{time: 10s}").start();
    db.sql(
        "REPLACE INTO raw.files VALUES (100, 'to-be-forgotten'); DELETE FROM raw.files WHERE id = 100; UPDATE raw.files SET body = 'x'; UPDATE raw.t_user SET age = 39 - age");
    db.awaitUsers("t_user");

    Wait.until("no segment holds the value")
        .ignoreExceptions()
        .until(() -> !lanesOnDisk().contains("to-be-forgotten"));
    sluice.awaitCalm().stop();
    sluice.set("retention", "{}").start();
    db.sql("REPLACE INTO raw.files VALUES (100, 'still-there')");
    Wait.until("a segment holds a new value")
        .ignoreExceptions()
        .until(() -> lanesOnDisk().contains("still-there"));
  }

  /** The values in every segment file of the lanes, also of those that are marked as deleted. */
  private static String lanesOnDisk() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(disk)) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*lanes-\\d+/\\d+\\.log.*")).toList()) {
        MemoryRecords.readableRecords(ByteBuffer.wrap(Files.readAllBytes(file)))
            .records()
            .forEach(
                record -> text.append(record.hasValue() ? ISO_8859_1.decode(record.value()) : ""));
      }
    }
    return text.toString();
  }

  private static boolean run(String... command) throws IOException {
    return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }
}
