package dev.sluice.cli.shell;

import java.nio.file.Path;

/** Parts of commands that the user can paste into a shell in the working directory. */
public final class Shell {
  private Shell() {}

  public static String sluice() {
    return word(Path.of(System.getProperty("sluice.home", "."), "bin", "sluice"));
  }

  public static String word(Path path) {
    Path here = Path.of("").toAbsolutePath();
    String text = (path.startsWith(here) ? here.relativize(path) : path).toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
