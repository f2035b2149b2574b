package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The disk under data-dir fills, and is cleared. Making a small disk needs the right to mount. */
class FullDiskIT {
  @Test
  void thePipelineReturnsByItselfOnceThereIsRoom() throws IOException {
    Path disk = Scratch.folder("disk");
    assumeTrue(
        run("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk.toString()),
        "A tmpfs cannot be mounted");
    Server db = Server.shared();
    db.createUsers("t_user", 500);
    try (Sluice sluice =
        new Sluice(db, Sluice.users("t_user"))
            .set("data-dir", disk.resolve("data").toString())
            .start()
            .awaitCalm()) {
      try (Churn churn = Churn.users(db, "t_user", 500)) {
        assertThat(run("dd", "if=/dev/zero", "of=" + disk.resolve("filler"), "bs=4096")).isFalse();
        sluice.running().awaitOutput("starts again");
        Wait.until("status names the disk")
            .until(() -> sluice.expect(1, "status").contains("is full"));
        churn.awaitMore(4_000);
        Files.delete(disk.resolve("filler"));
      }
      db.awaitUsers("t_user");
      sluice.awaitCalm();
    } finally {
      assertThat(run("umount", "-l", disk.toString())).isTrue();
    }
  }

  private static boolean run(String... command) throws IOException {
    return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }
}
