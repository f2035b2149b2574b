package dev.sluice.rules;

/** A rule has no answer for one row. The message gives the reason and none of the row's values. */
public final class RuleFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RuleFailure(String reason) {
    super(reason, null, false, false);
  }
}
