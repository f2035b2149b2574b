package dev.sluice.cli.shell;

/** What a command's exit status means. */
public final class ExitStatus {
  public static final int FINE = 0;

  /** Differences were found, or the pipeline is not healthy. */
  public static final int UNHEALTHY = 1;

  /** A bad file, or a refusal to start. */
  public static final int REFUSED = 2;

  private ExitStatus() {}
}
