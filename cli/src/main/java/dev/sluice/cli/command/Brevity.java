package dev.sluice.cli.command;

import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** {@code --all}. Without it, a long list is cut short. */
final class Brevity {
  private static final int MOST = 12;

  @Option(names = "--all", description = "List everything, however many tables there are.")
  private boolean all;

  boolean fits(List<?> items) {
    return all || items.size() <= MOST;
  }

  /** Prints the first items, and a line that counts the rest. */
  <T> void some(List<T> items, String noun, Consumer<T> print, Consumer<String> printLine) {
    (fits(items) ? items : items.subList(0, MOST)).forEach(print);
    if (!fits(items)) {
      printLine.accept(
          "... and %s more %s(s), which --all lists."
              .formatted(Printing.count(items.size() - MOST), noun));
    }
  }
}
