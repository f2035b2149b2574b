package dev.sluice.binlog.server;

import dev.sluice.core.problem.Refusal;
import java.nio.file.Path;

/** Runs the Canal server until a signal ends it. {@code bin/startup.sh} waits for "Ready". */
public final class CanalMain {
  private CanalMain() {}

  /** Takes the configuration folder, and the folder for what the server writes. */
  public static void main(String[] folders) {
    try {
      ServerSettings settings =
          ServerSettings.read(Path.of(folders[0]), Path.of(folders[1]), System.getenv());
      CanalServer server = new CanalServer(settings);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      settings
          .credentials()
          .passwordFile()
          .ifPresent(file -> System.out.println("The client password is in " + file));
      // One write, since the script may read the log as soon as the line begins.
      System.out.println(
          String.format(
              "Ready: Canal listens on %s:%d for %s.",
              settings.address().getHostString(),
              server.port(),
              String.join(", ", settings.instances().keySet())));
    } catch (Refusal refusal) {
      System.err.println(refusal.getMessage());
      System.exit(2);
    }
  }
}
