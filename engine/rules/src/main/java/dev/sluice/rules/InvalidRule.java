package dev.sluice.rules;

/** A rule that is refused before any row is read. The message is the cause, as a sentence. */
public final class InvalidRule extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final String remedy;
  private final String unknownColumn;

  public InvalidRule(String cause, String remedy) {
    this(cause, remedy, "");
  }

  private InvalidRule(String cause, String remedy, String unknownColumn) {
    super(cause);
    this.remedy = remedy;
    this.unknownColumn = unknownColumn;
  }

  public static InvalidRule unknownColumn(String name, String remedy) {
    return new InvalidRule("The table has no column " + name + ".", remedy, name);
  }

  /** The name that the table lacks, if that is the cause, or nothing. */
  public String unknownColumn() {
    return unknownColumn;
  }

  public String remedy() {
    return remedy;
  }
}
