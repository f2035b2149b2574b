package dev.sluice.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Questions on standard error, with answers from standard input. */
final class Prompts {
  private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final boolean asking;

  /** If {@code asking} is false, it asks for nothing but the password. */
  Prompts(boolean asking) {
    this.asking = asking;
  }

  /** Empty once the input has ended. */
  Optional<String> ask(String question) {
    if (!asking) {
      return Optional.empty();
    }
    System.err.print(question + ": ");
    try {
      return Optional.ofNullable(input.readLine()).map(String::strip);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String ask(String question, String usual) {
    return ask(question + " [" + usual + "]").filter(answer -> !answer.isEmpty()).orElse(usual);
  }

  /** Asks for a password without echo. Empty if there is no terminal. */
  @SuppressWarnings(
      "SystemConsoleNull") // Where it is not null, the password is read from the input.
  Optional<String> password(String question) {
    Console terminal = System.console();
    return terminal == null
        ? Optional.empty()
        : Optional.ofNullable(terminal.readPassword("%s: ", question)).map(String::new);
  }
}
