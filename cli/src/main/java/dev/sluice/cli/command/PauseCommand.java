package dev.sluice.cli.command;

import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.source.TableNames;
import dev.sluice.status.Pausing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sluice pause} and {@code sluice resume}. */
public abstract class PauseCommand extends FileCommand {
  @Parameters(index = "1", paramLabel = "TABLE", description = "The target or the source table.")
  private String table = "";

  private final boolean paused;

  /** {@code sluice pause}. */
  @Command(
      name = "pause",
      description = "Stops writing one table, also across restarts, until it is resumed.",
      footer = "%nExample: sluice pause examples/users.yml clean.t_user")
  public static final class Pause extends PauseCommand {
    public Pause() {
      super(true);
    }
  }

  /** {@code sluice resume}. */
  @Command(
      name = "resume",
      description = "Writes a paused table again, and brings it up to date.",
      footer = "%nExample: sluice resume examples/users.yml clean.t_user")
  public static final class Resume extends PauseCommand {
    public Resume() {
      super(false);
    }
  }

  private PauseCommand(boolean paused) {
    this.paused = paused;
  }

  @Override
  public Integer call() {
    Pipeline pipeline = pipeline();
    try (Store store = Servers.connectTarget(pipeline)) {
      for (TableEntry entry : TableNames.resolveAsReported(pipeline, store).entries(table)) {
        System.out.println(
            Pausing.set(pipeline, entry, paused, store).target()
                + (paused ? " is to pause." : " is to resume, and will catch up.")
                + " sluice status shows when the bridge has done so.");
      }
    }
    return ExitStatus.FINE;
  }
}
