package dev.sluice.cli;

import dev.sluice.cli.command.ApplyCommand;
import dev.sluice.cli.command.BridgeCommand;
import dev.sluice.cli.command.CheckCommand;
import dev.sluice.cli.command.DestroyCommand;
import dev.sluice.cli.command.ExplainCommand;
import dev.sluice.cli.command.FileCommand;
import dev.sluice.cli.command.PauseCommand;
import dev.sluice.cli.command.PreviewCommand;
import dev.sluice.cli.command.RejectsCommand;
import dev.sluice.cli.command.RunCommand;
import dev.sluice.cli.command.StatusCommand;
import dev.sluice.cli.command.TailCommand;
import dev.sluice.cli.command.VerifyCommand;
import dev.sluice.cli.demo.Demo;
import dev.sluice.cli.init.InitCommand;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.cli.shell.Shutdown;
import dev.sluice.cli.stream.StreamCommand;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.util.Comparator;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
    name = "sluice",
    description = "Keeps a clean table equal to rules applied to a dirty one, and proves it.",
    footer = {
      "",
      "New here? Try sluice demo, and then sluice init for a table of your own.",
      "sluice COMMAND --help shows a command's options and an example.",
      "",
      "Exit status: 0 fine; 1 differences found or unhealthy; 2 a bad file or a refusal to start."
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      InitCommand.class,
      RunCommand.class,
      BridgeCommand.class,
      CheckCommand.class,
      StatusCommand.class,
      TailCommand.class,
      RejectsCommand.class,
      PreviewCommand.class,
      ApplyCommand.class,
      VerifyCommand.class,
      ExplainCommand.class,
      PauseCommand.Pause.class,
      PauseCommand.Resume.class,
      StreamCommand.class,
      DestroyCommand.class,
      Demo.class,
      Completion.class
    })
public final class Main {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sluice " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  public static void main(String[] arguments) {
    int status =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> explain(failure, command.getCommand()))
            .execute(arguments);
    System.out.flush();
    System.exit(status);
  }

  private static int explain(Exception failure, Object command) {
    LOG.debug("The command failed", failure);
    if (Shutdown.isRequested()) {
      return ExitStatus.FINE;
    }
    if (failure instanceof Refusal refusal) {
      String file = command instanceof FileCommand named ? named.file().toString() : "";
      refusal.problems().stream()
          .sorted(Comparator.comparingInt(Problem::line))
          .forEach(problem -> System.err.println(problem.in(file)));
      return ExitStatus.REFUSED;
    }
    System.err.println(
        "Sluice failed: "
            + Objects.requireNonNullElse(failure.getMessage(), failure.toString())
            + "\n    SLUICE_LOG=debug shows more.");
    return ExitStatus.UNHEALTHY;
  }
}
