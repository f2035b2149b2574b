package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleYamlTest {
  private static final String ENTRY =
      """
      name: p
      source: {url: "jdbc:mysql://db", user: r}
      target: {url: "jdbc:mysql://db", user: w}
      tables:
        - from: raw.t
          to: clean.t
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "age >= 10",
        "NULL",
        "10",
        "'US'",
        "-age",
        "!deleted",
        "`order` > 9",
        "note = 'a #b: c'",
        "CONCAT(a, \"x\", '😀')",
        "a REGEXP '\\\\d+\\.'",
        "CASE WHEN a\n\tTHEN 1 END"
      })
  void theFileReadsBackWhatTheEditorGives(String expression, @TempDir Path folder)
      throws IOException {
    RuleSet rules =
        new RuleSet(
            List.of(new Rule("a: rule", expression)),
            List.of(new Rule("名字", expression)),
            List.of("plain", "with, comma"));

    Path file = Files.writeString(folder.resolve("p.yml"), ENTRY + RuleYaml.of(rules));

    assertThat(PipelineFile.read(file).orRefuse().tables().get(0).rules()).isEqualTo(rules);
  }
}
