package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamEditsTest {
  private static final String FILE =
      """
      # 😀 Mine.
      name: p
      source: &db {url: "jdbc:mysql://db", user: u, password: p}
      target: *db
      tables:
      - {name: flow, from: raw.a, to: clean.a}  # Beside a.
      # Above b.
      - from: raw.b
        name: block
        # Inside b.
        to: clean.b
        keep: |
          age >= 10

      # After the tables.
      lanes: 3
      """;

  @TempDir Path folder;

  private Path save(String text) throws IOException {
    return Files.writeString(folder.resolve("pipeline.yml"), text);
  }

  private Pipeline read(String text) throws IOException {
    return PipelineFile.read(save(text)).orRefuse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "windows", "tables last"})
  void aStreamComesAndGoesAndLeavesEveryOtherLine(String form) throws IOException {
    String text =
        switch (form) {
          case "windows" -> "\uFEFF" + FILE.replace("\n", "\r\n");
          case "tables last" -> FILE.substring(0, FILE.indexOf("\n# After"));
          default -> FILE;
        };
    String added =
        StreamEdits.of(save(text))
            .add(
                StreamLine.yaml(
                    "新",
                    "raw.t|keep a IN ('|', \"#: \") || b|keep old: age>=10 | SET `x, y` = LEFT(n, 1), z=NULL | omit p, q | key id | log"));

    TableEntry entry = read(added).tables().get(2);
    assertThat(entry.stream()).isEqualTo("新");
    assertThat(entry.name()).isEqualTo("log from raw.t");
    assertThat(entry.key()).containsExactly("id");
    assertThat(entry.rules())
        .isEqualTo(
            new RuleSet(
                List.of(
                    new RuleSet.Rule("keep_1", "a IN ('|', \"#: \") || b"),
                    new RuleSet.Rule("old", "age>=10")),
                List.of(new RuleSet.Rule("x, y", "LEFT(n, 1)"), new RuleSet.Rule("z", "NULL")),
                List.of("p", "q")));
    assertThat(StreamEdits.of(save(added)).remove("新")).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void theLastEntryKeepsTheCommentsAtItsEnd(String newline) throws IOException {
    String text = FILE.replace("  keep: |\n    age >= 10\n", "  # omit: [a]\n\n  # key: [b]\n");
    assertThat(
            StreamEdits.of(save(text.replace("\n", newline)))
                .add(StreamLine.yaml("s", "raw.t | log")))
        .containsSubsequence(
            "# omit: [a]", "# key: [b]" + newline + "- name:", "# After the tables.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "block"})
  void aStreamIsUndeployedDeployedAndRemoved(String name) throws IOException {
    String resting = StreamEdits.of(save(FILE)).setDeployed(name.toUpperCase(Locale.ROOT), false);
    assertThat(read(resting).undeployed()).extracting(TableEntry::stream).containsExactly(name);
    assertThat(read(StreamEdits.of(save(resting)).setDeployed(name, true)).tables()).hasSize(2);

    String removed = StreamEdits.of(save(resting)).remove(name);
    assertThat(read(removed).tables())
        .extracting(TableEntry::stream)
        .hasSize(1)
        .doesNotContain(name);
    assertThat(removed).contains("# Above b.", "# Inside b.", "# After the tables.", "lanes: 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "raw.t",
        "raw.t | | clean.t",
        "raw.t | drop a | clean.t",
        "raw.t | set a | clean.t",
        "raw.t | keep (a | clean.t",
        "raw.t | keep a = 'b | clean.t"
      })
  void aLineThatCannotBeReadIsRefused(String line) {
    assertThatThrownBy(() -> StreamLine.yaml("s", line)).isInstanceOf(Refusal.class);
  }
}
