package dev.sluice.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/sluice} through a link, with a shell script in the place of {@code java}. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
  @TempDir Path folder;
  private Path home;
  private Process launcher;
  private BufferedReader output;

  @BeforeEach
  void install() throws IOException {
    home = folder.resolve("a home with spaces");
    Files.createDirectories(home.resolve("lib"));
    Path bin = Files.createDirectories(home.resolve("bin"));
    for (String script : List.of("sluice", "env.sh")) {
      Files.copy(
          Path.of("../bin", script), bin.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.createSymbolicLink(folder.resolve("link"), folder.relativize(bin.resolve("sluice")));
  }

  @AfterEach
  void stop() {
    launcher.descendants().forEach(ProcessHandle::destroyForcibly);
    launcher.destroyForcibly();
  }

  @Test
  void passesArgumentsAndTheStatusThrough() throws Exception {
    launch("status", "for last; do :; done; echo \"$last\"; exit 1");

    assertThat(output.lines()).containsExactly("my file.yml");
    assertThat(launcher.waitFor()).isEqualTo(1);
  }

  @Test
  void takesAFirstRefusalAsFinal() throws Exception {
    launch("run", "echo refused; exit 2");

    assertThat(output.lines()).containsExactly("refused");
    assertThat(launcher.waitFor()).isEqualTo(2);
  }

  @Test
  void restartsAfterACrashAndThenAfterARefusalToo() throws Exception {
    launch("bridge", "echo >>runs; case $(($(wc -l <runs))) in 1) exit 3;; 2) exit 2;; esac");

    assertThat(output.lines())
        .containsExactly(
            "Sluice ended with status 3, and starts again in 3 s.",
            "Sluice ended with status 2, and starts again in 3 s.");
    assertThat(launcher.waitFor()).isZero();
  }

  @Test
  void forwardsASignalAndWaitsForTheChild() throws Exception {
    launch("run", "trap 'sleep 1; echo closed; exit 7' TERM; echo up; while sleep 0.1; do :; done");
    assertThat(output.readLine()).isEqualTo("up");

    launcher.toHandle().destroy();
    assertThat(launcher.waitFor()).isEqualTo(7);
    assertThat(output.lines()).containsExactly("closed");
  }

  @Test
  void takesItsChildAlongWhenKilled() throws Exception {
    launch(
        "run",
        "for option; do case $option in -Dsluice.supervisor=*) named=$option;; esac; done\n"
            + "exec '%s/bin/java' $named -cp '%s' '%s'"
                .formatted(
                    System.getProperty("java.home"),
                    System.getProperty("java.class.path"),
                    Watched.class.getName()));
    ProcessHandle child = ProcessHandle.of(Long.parseLong(output.readLine())).orElseThrow();
    try {
      await().forever().during(Duration.ofMillis(300)).until(child::isAlive);
      launcher.destroyForcibly();
      await().forever().untilAsserted(() -> assertThat(child.info().command()).isEmpty());
    } finally {
      child.destroyForcibly();
    }
  }

  private void launch(String command, String java) throws IOException {
    Path fake = Files.writeString(home.resolve("bin/java"), "#!/bin/sh\n" + java + "\n");
    assertThat(fake.toFile().setExecutable(true)).isTrue();
    ProcessBuilder builder = new ProcessBuilder("./link", command, "my file.yml");
    builder.environment().put("JAVA_HOME", home.toString());
    launcher = builder.directory(folder.toFile()).redirectErrorStream(true).start();
    output = launcher.inputReader();
  }

  static final class Watched {
    public static void main(String[] arguments) throws InterruptedException {
      ParentWatch.start();
      System.out.println(ProcessHandle.current().pid());
      Thread.currentThread().join();
    }
  }
}
