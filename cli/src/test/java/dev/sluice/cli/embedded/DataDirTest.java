package dev.sluice.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirTest {
  @TempDir Path folder;

  @Test
  void becomesPrivateAndLosesItsTemporaryFiles() throws IOException {
    try (DataDir first = DataDir.lock(folder)) {
      Files.createDirectories(first.tmp().resolve("left/over"));
    }
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));

    try (DataDir second = DataDir.lock(folder)) {
      assertThat(second.tmp()).isEmptyDirectory();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
          .isEqualTo("rwx------");
    }
  }

  @Test
  void leavesSomeoneElsesFolderAlone() throws IOException {
    Path file =
        Files.writeString(Files.createDirectory(folder.resolve("tmp")).resolve("a"), "mine");

    assertThatThrownBy(() -> DataDir.lock(folder)).hasMessageContaining("not Sluice's");
    assertThat(file).hasContent("mine");
    assertThatThrownBy(() -> DataDir.lock(file)).isInstanceOf(Refusal.class);
  }

  @Test
  void refusesANewerFormat() throws IOException {
    Files.writeString(folder.resolve("format-version"), "2\n");

    assertThatThrownBy(() -> DataDir.lock(folder)).hasMessageContaining("newer Sluice");
    assertThat(DataDir.isLocked(folder)).isFalse();
  }

  @Test
  void servesOneProcessAtATime() throws IOException {
    try (Probe holder = new Probe(Holder.class, folder)) {
      assertThat(holder.nextLine()).isEqualTo("locked: true");
      assertThat(DataDir.isLocked(folder)).isTrue();
      assertThatThrownBy(() -> DataDir.lock(folder)).hasMessageContaining("Another Sluice");

      holder.process().destroyForcibly();
      DataDir.lock(folder).close();
    }
  }

  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      try (DataDir dataDir = DataDir.lock(Path.of(arguments[0]))) {
        System.out.println("locked: " + DataDir.isLocked(dataDir.path()));
        System.in.readAllBytes();
      }
    }
  }
}
