package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Maven keeps the modules from depending on each other in a circle. This does so for packages. */
class DirectionsTest {
  private static final Pattern PACKAGE =
      Pattern.compile("(?m)^(?:package|import(?: static)?) dev\\.sluice\\.([a-z.]*[a-z])[.;]");
  private static final Map<String, String> FOLDERS = new HashMap<>();
  private static final MutableGraph<String> USES = GraphBuilder.directed().build();

  @BeforeAll
  static void readImports() throws IOException {
    Path home = Path.of("..");
    for (String folder : List.of("engine", "stores", "cdc-bridge", "topology", "web", "cli")) {
      try (Stream<Path> files = Files.walk(home.resolve(folder))) {
        for (Path file :
            files.filter(path -> path.toString().matches(".*/src/main/.*\\.java")).toList()) {
          List<String> named =
              PACKAGE
                  .matcher(Files.readString(file))
                  .results()
                  .map(found -> found.group(1))
                  .toList();
          FOLDERS.put(named.get(0), folder);
          named.stream()
              .filter(other -> !other.equals(named.get(0)))
              .forEach(other -> USES.putEdge(named.get(0), other));
        }
      }
    }
    assertThat(USES.nodes()).contains("core.plan", "bridge.sequence", "cli");
  }

  @Test
  void noPackageDependsOnItself() {
    assertThat(USES.edges())
        .filteredOn(use -> Graphs.reachableNodes(USES, use.target()).contains(use.source()))
        .isEmpty();
  }

  @Test
  void theEngineDependsOnNothingOutsideItButTheInterfaceOfStores() {
    assertThat(USES.edges())
        .filteredOn(use -> FOLDERS.get(use.source()).equals("engine"))
        .allMatch(
            use -> use.target().equals("store") || "engine".equals(FOLDERS.get(use.target())));
  }

  @Test
  void nothingOutsideAStoreDependsOnIt() {
    assertThat(USES.edges())
        .filteredOn(
            use -> "stores".equals(FOLDERS.get(use.target())) && !use.target().equals("store"))
        .isNotEmpty()
        .allMatch(use -> use.source().startsWith(use.target() + "."));
  }
}
