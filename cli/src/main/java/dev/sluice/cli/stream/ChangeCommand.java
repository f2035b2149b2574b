package dev.sluice.cli.stream;

import dev.sluice.cli.command.FileCommand;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.file.FileChange;
import dev.sluice.file.StreamEdits;
import dev.sluice.file.StreamLine;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.source.TableNames;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change one stream. None of them deletes a target's rows. */
abstract class ChangeCommand extends FileCommand {
  @Parameters(index = "1", paramLabel = "NAME", description = "The stream's name.")
  String name = "";

  /** Edits the file, and returns whether the stream is then to run. */
  abstract boolean change(FileChange file) throws IOException;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Pipeline before = pipeline();
    boolean deployed;
    try (FileChange file = new FileChange(file())) {
      deployed = change(file);
      file.commit();
    }
    Optional<TableEntry> stream =
        (deployed ? pipeline() : before).running().stream().filter(this::isNamed).findFirst();
    if (stream.isEmpty()) {
      boolean kept = pipeline().undeployed().stream().anyMatch(this::isNamed);
      System.out.println(
          name
              + (kept
                  ? " is in the file, and does not run until it is deployed."
                  : " is out of the file. Its target keeps its rows."));
      return ExitStatus.FINE;
    }
    return Rollout.await(before, stream.get(), deployed);
  }

  private boolean isNamed(TableEntry entry) {
    return name.equalsIgnoreCase(entry.stream());
  }

  /** Refuses what a running bridge would not deploy. */
  static void inspect(Pipeline pipeline) {
    try (Servers servers = Servers.connect(pipeline)) {
      FileChange.refuse(
          Inspection.of(TableNames.resolve(pipeline, servers), Inspection::isListed, servers)
              .refusals());
    }
  }

  @Command(
      name = "create",
      description = "Checks a stream and adds it to the file. It runs once it is deployed.",
      footer =
          "%nExample: sluice stream create users.yml adults \"raw.t_user | keep age >= 18 | clean.adults\" --deploy")
  static final class Create extends ChangeCommand {
    @Parameters(
        index = "2",
        paramLabel = "DEFINITION",
        description = "SOURCE | STEP | ... | TARGET")
    private String definition = "";

    @Option(names = "--deploy", description = "Deploy it too.")
    private boolean deploy;

    @Override
    boolean change(FileChange file) throws IOException {
      inspect(file.edit(path -> StreamEdits.of(path).add(StreamLine.yaml(name, definition))));
      file.edit(path -> StreamEdits.of(path).setDeployed(name, deploy));
      return deploy;
    }
  }

  @Command(
      name = "deploy",
      description = "Starts a stream, and brings its target up to date.",
      footer = "%nExample: sluice stream deploy users.yml adults")
  static final class Deploy extends ChangeCommand {
    @Override
    boolean change(FileChange file) throws IOException {
      inspect(file.edit(path -> StreamEdits.of(path).setDeployed(name, true)));
      return true;
    }
  }

  @Command(
      name = "undeploy",
      description = "Stops a stream, and leaves it in the file.",
      footer = "%nExample: sluice stream undeploy users.yml adults")
  static final class Undeploy extends ChangeCommand {
    @Override
    boolean change(FileChange file) throws IOException {
      file.edit(path -> StreamEdits.of(path).setDeployed(name, false));
      return false;
    }
  }

  @Command(
      name = "destroy",
      description = "Stops a stream, and takes it out of the file. Its target keeps its rows.",
      footer = "%nExample: sluice stream destroy users.yml adults")
  static final class Destroy extends ChangeCommand {
    @Override
    boolean change(FileChange file) throws IOException {
      file.edit(path -> StreamEdits.of(path).remove(name));
      return false;
    }
  }
}
