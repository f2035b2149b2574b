package dev.sluice.database;

/** Why a target refused a row, in the words of its reject. */
public final class RefusalReasons {
  public static final String NULL = "The target's column cannot be NULL.";
  public static final String DUPLICATE =
      "Another row of the target holds the same value in a unique key.";
  public static final String OUT_OF_RANGE = "The value is out of the range of the target's column.";
  public static final String INVALID = "The value is not valid for the target's column.";
  public static final String TOO_LONG = "The value is too long for the target's column.";
  public static final String ORPHAN = "A foreign key of the target finds no parent row.";
  public static final String CHECK = "A CHECK constraint of the target refused the row.";

  private RefusalReasons() {}
}
