package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleEditsTest {
  private static final String HEAD =
      "name: p\nsource: {url: \"jdbc:mysql://h\", user: u}\ntarget: {url: \"jdbc:mysql://h\", user: u}\ntables:\n";
  private static final RuleSet NEW =
      new RuleSet(
          List.of(
              new RuleSet.Rule("a", "x > 2"),
              new RuleSet.Rule("new one", "y IN (1, 2) AND z <> ' #: '")),
          List.of(new RuleSet.Rule("s", "'text'")),
          List.of("p", "*q*"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- {from: r.t, to: c.t}  # 1 # 2 # 3\n",
        "- {from: r.t, to: c.t, keep: x > 1, # 1\n   set: {s: y, t: z}, omit: p} # 2 # 3\n",
        "  - from: r.t  # 1\n    # 2\n    to: c.t\n    # 3\n",
        "- keep:\n    # 1\n    a: x > 1  # 2\n    b: y > 1  # 3\n  from: r.t\n  to: c.t\n",
        "-   from: r.t\r\n    to: c.t\r\n    KEEP:\r\n      b: >-\r\n        y > 1\r\n    omit:  # 1\r\n    - p  # 2\r\n    - \"r #\"  # 3\r\n",
        "- from: r.t\n  to: c.t\n  keep:  # 1\n  set:\n    s: >-  # 2\n      y\n  omit: []  # 3\n"
      })
  void anEntryOfAnyStyleTakesNewRulesAndKeepsItsComments(String entry) throws IOException {
    String other = entry.substring(0, entry.indexOf('-')) + "- {from: r.u, to: c.u, omit: o}\n";
    Path file = Files.writeString(folder.resolve("p.yml"), HEAD + entry + other);

    for (RuleSet rules : List.of(NEW, RuleSet.NONE, NEW)) {
      TableEntry before = PipelineFile.read(file).orRefuse().tables().get(0);
      Files.writeString(file, new RuleEdits(file, before.line()).change(before.rules(), rules));

      assertThat(PipelineFile.read(file).orRefuse().tables().get(0).rules())
          .as(Files.readString(file))
          .isEqualTo(rules);
      assertThat(Files.readString(file))
          .contains("# 1", "# 2", "# 3")
          .startsWith(HEAD)
          .endsWith(other);
    }
  }
}
