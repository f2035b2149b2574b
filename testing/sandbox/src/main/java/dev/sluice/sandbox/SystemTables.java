package dev.sluice.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes the data directory that a server needs for its first start. */
final class SystemTables {
  /** The options that a data directory is bound to for life. */
  private static final String PERMANENT = "--(lower.case.table.names|innodb.page.size)=.*";

  private SystemTables() {}

  /** The directory appears whole or not at all. */
  static void create(ServerBinary binary, List<String> options, Path data)
      throws IOException, InterruptedException {
    List<String> permanent = options.stream().filter(option -> option.matches(PERMANENT)).toList();
    Path draft = draftOf(data);
    if (binary.emulated()) {
      copy(template(binary, permanent), draft);
    } else {
      initialise(binary, permanent, draft);
    }
    Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Initialising is slow under emulation, so it is done once for each build of the server. */
  private static Path template(ServerBinary binary, List<String> options)
      throws IOException, InterruptedException {
    String name = "mysql-" + Integer.toHexString(List.of(binary.version(), options).hashCode());
    Path template = Path.of(System.getProperty("user.home"), ".cache", "sluice", name);
    if (!Files.exists(template)) {
      Path draft = draftOf(template);
      initialise(binary, options, draft);

      try {
        Files.move(draft, template, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        if (!Files.exists(template)) {
          throw e;
        }
      }
    }
    return template;
  }

  private static Path draftOf(Path directory) throws IOException {
    Path parent = Files.createDirectories(directory.resolve("..").normalize());
    return Files.createTempDirectory(parent, "draft");
  }

  private static void initialise(ServerBinary binary, List<String> options, Path directory)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (binary.isMariaDb()) {
      command.addAll(binary.installerCommand());
      // The script splits its arguments at spaces; it resolves a relative path safely.
      command.addAll(
          List.of(
              "--datadir=./",
              "--skip-test-db",
              "--skip-name-resolve",
              "--innodb-log-file-size=8M"));
    } else {
      command.addAll(binary.command());
      command.addAll(List.of("--initialize-insecure", "--datadir=" + directory));
    }
    command.addAll(options);
    Path log = directory.resolveSibling("initialise.log");
    Process process =
        PrivateDatabase.withOwnTemp(Tether.command(command), directory)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (process.waitFor() != 0) {
      throw new SandboxException("The database could not be initialised. See " + log + ".");
    }
  }

  /** Each copy draws a server UUID of its own. */
  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path path : tree.skip(1).toList()) {
        if (!path.getFileName().toString().matches("auto\\.cnf|server\\.(sock|pid).*")) {
          Files.copy(path, to.resolve(from.relativize(path)));
        }
      }
    }
  }
}
