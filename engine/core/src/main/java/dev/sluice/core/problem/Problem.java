package dev.sluice.core.problem;

/**
 * Something that keeps a pipeline or a table from running.
 *
 * @param line in the pipeline file, or 0 where none applies
 * @param cause what is wrong, as a sentence
 * @param remedy what to do about it, as a sentence
 */
public record Problem(int line, String cause, String remedy) {
  /** As a compiler would print it, with the remedy on a line of its own. */
  public String in(String file) {
    return (line > 0 && !file.isEmpty() ? file + ":" + line + ": " : "")
        + cause
        + (remedy.isEmpty() ? "" : "\n    " + remedy);
  }

  @Override
  public String toString() {
    return (cause + " " + remedy).strip();
  }
}
