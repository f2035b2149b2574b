package dev.sluice.cli.embedded;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The TCP addresses that a process listens on, as Linux tells them. */
final class Listeners {
  static final String LOOPBACK = "loopback";
  private static final String LISTENING = "0A";

  private Listeners() {}

  static List<String> of(Process process) throws IOException {
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    Set<String> open;
    try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
      open = descriptors.map(Listeners::target).collect(toCollection(HashSet::new));
    }
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(proc.resolve("net/tcp"), proc.resolve("net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        // The kernel may repeat a line while other processes open sockets, so each is taken once.
        if (fields[3].equals(LISTENING) && open.remove("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1].contains("0100007F:") ? LOOPBACK : fields[1]);
        }
      }
    }
    return addresses;
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
