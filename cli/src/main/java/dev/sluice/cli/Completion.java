package dev.sluice.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code sluice completion}. */
@Command(
    name = "completion",
    description =
        "Prints a script that completes commands and options in bash and zsh. To load it: source <(sluice completion)",
    footer = "%nExample: sluice completion")
final class Completion implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("sluice", new CommandLine(new Main())));
  }
}
