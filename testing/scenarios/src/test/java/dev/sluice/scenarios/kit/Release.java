package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The release archive, unpacked read-only into a path with a space. Its scripts run in a folder of
 * their own, and never as root.
 */
public final class Release {
  private static final String NAME = "sluice-" + System.getProperty("sluice.version");
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  /** The checkout may be closed to other users. */
  private final Path root = Files.createTempDirectory("sluice release ");

  private final Path logs = Scratch.folder("release");
  private final Map<String, String> environment = new HashMap<>();

  public Release() throws IOException, InterruptedException {
    Path archive = Scratch.HOME.resolve("distribution/target/" + NAME + ".tar.gz");
    shell(
        "tar -xzf \"$1\" && chmod -R a-w \"$2\" && mkdir -m 777 work && chmod 755 .",
        archive.toAbsolutePath().toString(),
        NAME);
    environment.put("HOME", work().toString());
    environment.put("XDG_STATE_HOME", "");
    environment.put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:-UsePerfData");
  }

  public Path home() {
    return root.resolve(NAME);
  }

  /** The user's home and working directory. */
  public Path work() {
    return root.resolve("work");
  }

  public Map<String, String> environment() {
    return environment;
  }

  public Program start(String input, String script, String... arguments) {
    List<String> command =
        new ArrayList<>(System.getProperty("user.name").equals("root") ? AS_NOBODY : List.of());
    command.add(home().resolve("bin").resolve(script).toString());
    command.addAll(List.of(arguments));
    Scratch.write(logs.resolve("input"), input);
    return new Program(
        logs.resolve("out.log"),
        environment,
        new ProcessBuilder(command)
            .directory(work().toFile())
            .redirectInput(logs.resolve("input").toFile()));
  }

  /** Runs a script that must exit with this status, and returns its output. */
  @CanIgnoreReturnValue
  public String expect(int status, String input, String script, String... arguments) {
    Program program = start(input, script, arguments);
    int exit = program.awaitExit();
    assertThat(exit).as(program.output()).isEqualTo(status);
    assertThat(program.output()).doesNotContain("\tat ", Server.PASSWORD);
    return program.output();
  }

  public void remove() throws IOException, InterruptedException {
    shell("chmod -R u+w \"$1\"", NAME);
    Scratch.delete(root);
  }

  private void shell(String script, String... arguments) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", script, "sh");
    shell.command().addAll(List.of(arguments));
    Process process = shell.directory(root.toFile()).redirectErrorStream(true).start();
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as(output.toString()).isZero();
  }
}
