package dev.sluice.cli.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.cli.embedded.DataDir;
import dev.sluice.cli.running.RunningPipeline;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.cli.shell.Shell;
import dev.sluice.cli.shell.Shutdown;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Refusal;
import dev.sluice.file.PipelineFile;
import dev.sluice.sandbox.PrivateDatabase;
import dev.sluice.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice demo}. */
@Command(
    name = "demo",
    description = "Runs the example on a private database, until Ctrl-C. Each run starts afresh.",
    footer = "%nExample: sluice demo")
public final class Demo implements Callable<Integer> {
  private static final String INVITATION =
      """

      Dashboard: %1$s/
      Ready for your own rows. In another terminal, post three users and get the clean two:
        curl %1$s/api/user -d '[{"name":"张三","age":20},{"name":"李四","age":10},{"name":"王五","age":5}]'
        curl %1$s/api/user
      Or write SQL, on 127.0.0.1:%2$s:
        %3$s --defaults-file=%4$s
          INSERT INTO raw.t_user (name, age) VALUES ('Grace', 85);
          SELECT * FROM clean.t_user;
        %5$s status %6$s
        %5$s verify %6$s
        %5$s explain %6$s clean.t_user 3
      A made-up shop keeps writing raw.t_order, for the dashboard to show.
      Ctrl-C stops everything, and deletes the database and that file.
      """;

  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description = "Where the demo keeps its files (default: ${DEFAULT-VALUE}).")
  private Path folder = Path.of("data", "demo");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Shutdown.handleSignals();
    try (DataDir home = DataDir.lock(folder)) {
      System.out.println("Starting a private database in " + folder + ".");
      try (PrivateDatabase database = startDatabase(home.tmp().resolve("database"))) {
        run(database, Example.install(database, home.path(), home.tmp().resolve("pipeline")));
      }
      MoreFiles.deleteDirectoryContents(home.tmp(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return ExitStatus.FINE;
  }

  private static PrivateDatabase startDatabase(Path home) {
    try {
      return PrivateDatabase.start(home);
    } catch (SandboxException e) {
      throw new Refusal(
          String.valueOf(e.getMessage()), "SLUICE_MYSQLD can name another server program.");
    }
  }

  private static void run(PrivateDatabase database, Example example)
      throws IOException, InterruptedException {
    System.out.println("Starting Canal, Kafka and Storm.");
    Account root = Account.of(database.url(), "root", database.rootPassword());
    try (Shop shop = new Shop(root);
        RunningPipeline pipeline =
            RunningPipeline.start(PipelineFile.read(example.pipelineFile()).orRefuse())) {
      try (Tour tour = new Tour(root)) {
        tour.play();
      }
      shop.open();
      System.out.print(
          INVITATION.formatted(
              requireNonNull(pipeline.web()).url(),
              database.port(),
              database.isMariaDb() ? "mariadb" : "mysql",
              Shell.word(example.clientFile()),
              Shell.sluice(),
              Shell.word(example.pipelineFile())));
      Shutdown.await();
      System.out.println("Stopping.");
    } finally {
      Files.deleteIfExists(example.pipelineFile());
      Files.deleteIfExists(example.clientFile());
    }
  }
}
