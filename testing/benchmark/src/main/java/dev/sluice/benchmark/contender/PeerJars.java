package dev.sluice.benchmark.contender;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The class paths of {@code benchmark/peer/pom.xml}, a folder for each of its profiles. */
public record PeerJars(Path root) {
  private static final Pattern NAMED =
      Pattern.compile(
          ".*\\.(kafka_2.13|connect-runtime|debezium-connector-(?:mariadb|jdbc))-(.*)\\.jar");
  private static final ImmutableList<String> PROFILES =
      ImmutableList.of("broker", "connect", "source", "sink");

  /** Has Maven fetch those that are missing. A folder appears whole or not at all. */
  public static PeerJars fetch(Path scratch) throws IOException, InterruptedException {
    return fetch(scratch, PROFILES);
  }

  static PeerJars fetch(Path scratch, List<String> profiles)
      throws IOException, InterruptedException {
    Path module = Path.of(System.getProperty("sluice.home"), "testing", "benchmark");
    Path pom = module.resolve("peer/pom.xml");
    Path root = module.resolve("target/peer-" + Hashing.crc32().hashBytes(Files.readAllBytes(pom)));
    for (String profile : profiles) {
      if (!Files.exists(root.resolve(profile))) {
        System.err.println("Fetching the jars of the peer's " + profile + " with Maven.");
        Path draft = root.resolve("draft");
        Folders.delete(draft);
        List<String> command =
            List.of(
                "mvn",
                "-q",
                "-B",
                "-f",
                pom.toString(),
                "-P",
                profile,
                "dependency:copy-dependencies",
                "-DoutputDirectory=" + draft);
        new Child(scratch.resolve("maven.log"), Map.of(), command).awaitSuccess();
        Files.move(draft, root.resolve(profile));
      }
    }
    return new PeerJars(root);
  }

  public String versions() throws IOException {
    try (Stream<Path> jars = Files.walk(root)) {
      return jars.map(jar -> NAMED.matcher(jar.getFileName().toString()))
          .filter(Matcher::matches)
          .map(name -> name.group(1) + " " + name.group(2))
          .sorted()
          .collect(joining(", "));
    }
  }

  String classPath(String profile) {
    return root.resolve(profile) + "/*";
  }
}
