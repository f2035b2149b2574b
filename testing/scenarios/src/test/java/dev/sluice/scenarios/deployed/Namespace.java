package dev.sluice.scenarios.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sandbox.Tether;
import dev.sluice.scenarios.kit.Program;
import dev.sluice.scenarios.kit.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs a scenario where there is no network but loopback, since Storm's daemons listen on every
 * interface. Whatever it starts ends with it, workers included.
 */
final class Namespace {
  private static final List<String> UNSHARE =
      List.of(
          "unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc");

  /** The shell stays as the first process, to reap orphans: Storm takes a zombie to be alive. */
  private static final String INIT =
      "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && \"$@\"; exit";

  private Namespace() {}

  static boolean isAvailable() throws IOException, InterruptedException {
    return around(List.of("true")).start().waitFor() == 0;
  }

  /** Runs the scenario in a JVM of its own, and fails with that JVM's output if it does. */
  static void run(Class<? extends Executable> scenario) throws IOException, InterruptedException {
    // Maven has no network inside the namespace.
    Path log = Scratch.folder("deployed").resolve("out.log");
    assertThat(new Program(log, Map.of(), "cluster", "fetch").awaitExit()).isZero();
    assertThat(new Program(log, Map.of(), "sluice", "--version").awaitExit()).isZero();

    Process inside = start(scenario, log);
    try {
      assertThat(inside.waitFor(10, TimeUnit.MINUTES)).as(() -> Scratch.read(log)).isTrue();
      assertThat(inside.exitValue()).as(() -> Scratch.read(log)).isZero();
    } finally {
      inside.destroyForcibly();
    }
  }

  /** Runs inside the namespace, given the name of a scenario's class. */
  public static void main(String[] arguments) throws Throwable {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Class.forName(arguments[0])
        .asSubclass(Executable.class)
        .getDeclaredConstructor()
        .newInstance()
        .execute();
    Runtime.getRuntime().halt(0);
  }

  private static Process start(Class<?> scenario, Path log) throws IOException {
    return around(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dsluice.home=" + Scratch.HOME,
                "-Duser.home=" + System.getProperty("user.home"),
                "-cp",
                System.getProperty("java.class.path"),
                Namespace.class.getName(),
                scenario.getName()))
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  private static ProcessBuilder around(List<String> command) {
    List<String> whole = new ArrayList<>(UNSHARE);
    whole.addAll(List.of("sh", "-c", INIT, "init"));
    whole.addAll(command);
    return Tether.command(whole);
  }
}
