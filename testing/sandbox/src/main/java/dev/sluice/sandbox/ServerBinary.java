package dev.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An installed server program.
 *
 * @param path where it is, with links followed
 * @param emulated whether it is an x86-64 program on another CPU, and so runs under QEMU
 * @param version what it prints for {@code --version}
 */
record ServerBinary(Path path, boolean emulated, String version) {
  private static final String USUAL_FOLDERS =
      "/usr/sbin:/usr/libexec:/usr/local/sbin:/usr/local/bin:/usr/local/mysql/bin:/opt/homebrew/bin";
  private static final List<String> EMULATOR =
      List.of("qemu-x86_64", "-L", "/usr/x86_64-linux-gnu");
  private static final int ELF_MACHINE_OFFSET = 18;
  private static final byte ELF_X86_64 = 0x3e;

  static Optional<Path> locate() {
    String chosen = System.getenv().getOrDefault("SLUICE_MYSQLD", "");
    if (!chosen.isEmpty()) {
      return Optional.of(Path.of(chosen));
    }
    return locate("mariadbd", "mysqld");
  }

  /** The first of these programs that is installed. */
  static Optional<Path> locate(String... names) {
    String folders = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + USUAL_FOLDERS;
    return Stream.of(names)
        .flatMap(name -> Stream.of(folders.split(File.pathSeparator)).map(in -> Path.of(in, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  static ServerBinary find() throws IOException {
    Path path =
        locate()
            .orElseThrow(
                () ->
                    new SandboxException(
                        "No mariadbd or mysqld was found. Run bin/install-database, or name one"
                            + " in SLUICE_MYSQLD."))
            .toRealPath();
    boolean emulated = needsEmulator(path);
    List<String> command = new ArrayList<>(new ServerBinary(path, emulated, "").command());
    command.add("--version");
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (InputStream output = process.getInputStream()) {
      return new ServerBinary(path, emulated, new String(output.readAllBytes(), UTF_8));
    }
  }

  boolean isMariaDb() {
    return version.contains("MariaDB");
  }

  /** The start of a command line that reads none of the machine's option files. */
  List<String> command() {
    List<String> command = new ArrayList<>(emulated ? EMULATOR : List.of());
    command.add(path.toString());
    command.add("--no-defaults");
    command.addAll(userOption());
    if (emulated) {
      command.add("--innodb-use-native-aio=0");
    }
    // conda-forge's MySQL 5.7 looks for its messages where it was built.
    Path messages = path.resolveSibling("../share/mysql").normalize();
    if (version.contains("Ver 5.7") && Files.isDirectory(messages)) {
      command.add("--lc-messages-dir=" + messages);
    }
    return command;
  }

  /** MariaDB initialises a data directory through a script that is installed beside the server. */
  List<String> installerCommand() {
    Path installer =
        Stream.of("../bin/mariadb-install-db", "../scripts/mariadb-install-db")
            .map(relative -> path.resolveSibling(relative).normalize())
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(Path.of("mariadb-install-db"));
    List<String> command = new ArrayList<>(List.of(installer.toString(), "--no-defaults"));
    command.addAll(userOption());
    return command;
  }

  /** A server refuses to run as root unless it is told to. */
  private static List<String> userOption() {
    return "root".equals(System.getProperty("user.name")) ? List.of("--user=root") : List.of();
  }

  private static boolean needsEmulator(Path path) throws IOException {
    try (InputStream file = Files.newInputStream(path)) {
      byte[] header = file.readNBytes(ELF_MACHINE_OFFSET + 1);
      return new String(header, UTF_8).startsWith("\u007fELF")
          && header[ELF_MACHINE_OFFSET] == ELF_X86_64
          && !"amd64".equals(System.getProperty("os.arch"));
    }
  }
}
