package dev.sluice.sandbox;

import java.util.ArrayList;
import java.util.List;

/** Ties a child process's life to this JVM's, also where the JVM gets no chance to clean up. */
public final class Tether {
  /**
   * The shell becomes the command, and leaves behind a watcher on the pipe from this JVM. The pipe
   * closes when either ends. Ctrl-C is left to the JVM, which stops its children in its own order.
   */
  private static final String SCRIPT =
      """
      trap '' INT
      exec 3<&0
      (trap '' HUP TERM; read -r _ <&3; kill -9 $$) >/dev/null 2>&1 &
      exec "$@" </dev/null 3<&-
      """;

  private Tether() {}

  /** A process whose id is the command's own. Its standard input must be left as a pipe. */
  public static ProcessBuilder command(List<String> command) {
    List<String> tethered = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "tether"));
    tethered.addAll(command);
    return new ProcessBuilder(tethered);
  }
}
