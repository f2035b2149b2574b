package dev.sluice.rules;

/** A rule that is refused before any row is read. The message is the cause, as a sentence. */
public final class InvalidRule extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final String remedy;

  public InvalidRule(String cause, String remedy) {
    super(cause);
    this.remedy = remedy;
  }

  public String remedy() {
    return remedy;
  }
}
