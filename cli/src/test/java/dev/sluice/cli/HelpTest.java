package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
  private static final String EXAMPLE = "Example: sluice ";

  static Set<String> commands() {
    return new CommandLine(new Main()).getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandShowsAnExampleThatItAccepts(String name) {
    CommandLine sluice = new CommandLine(new Main());
    assertThat(sluice.parseArgs(name, "--help").subcommand().isUsageHelpRequested()).isTrue();

    List<String> examples =
        sluice
            .getSubcommands()
            .get(name)
            .setUsageHelpWidth(200)
            .getUsageMessage(CommandLine.Help.Ansi.OFF)
            .lines()
            .filter(line -> line.startsWith(EXAMPLE))
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      List<String> words = Splitter.on(' ').splitToList(example.substring(EXAMPLE.length()));
      assertThat(sluice.parseArgs(words.toArray(String[]::new)).subcommand().commandSpec().name())
          .isEqualTo(name);
    }
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandIsInTheManual(String name) throws IOException {
    assertThat(Files.readString(Path.of("../docs/commands.md"))).contains("| `" + name + "` |");
  }
}
