package dev.sluice.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.problem.Refusal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** {@code --yes}, or else a question on the terminal. */
public final class Consent {
  @Option(
      names = {"--yes", "-y"},
      description = "Do not ask, as in a script.")
  private boolean yes;

  /** Asks, unless the option has answered. */
  public boolean isGiven(String question) throws IOException {
    if (yes) {
      return true;
    }
    System.out.print(question + " [y/N] ");
    System.out.flush();
    String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (answer == null) {
      System.out.println();
      throw new Refusal(
          "There is no input to read an answer from, so nothing was done.",
          "In a script, add --yes.");
    }
    return answer.strip().matches("(?i)y(es)?");
  }
}
