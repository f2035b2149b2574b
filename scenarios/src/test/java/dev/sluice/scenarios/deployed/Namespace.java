package dev.sluice.scenarios.deployed;

import dev.sluice.sandbox.Tether;
import dev.sluice.scenarios.kit.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a main class where there is no network but loopback, since Storm's daemons listen on every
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

  static Process start(Class<?> main, Path log) throws IOException {
    return around(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dsluice.home=" + Scratch.HOME,
                "-Duser.home=" + System.getProperty("user.home"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()))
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
