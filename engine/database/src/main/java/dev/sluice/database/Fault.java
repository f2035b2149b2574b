package dev.sluice.database;

/** What a failed write says about the rows, the table or the moment. */
public enum Fault {
  /** This row's values are refused. */
  ROW,
  /** This row is refused because of another row, so it may be taken later. */
  CLASH,
  /** Every row would be refused. An unknown error counts as this, so that it blocks no lane. */
  TABLE,
  /** Nothing is known against the rows or the table. */
  PASSING;

  /** Whether the other rows of the statement could have been written. */
  public boolean blamesRow() {
    return this == ROW || this == CLASH;
  }

  /** Whether the same statement may well succeed later. */
  public static boolean isPassing(DatabaseException failure) {
    return of(failure) == PASSING;
  }

  public static Fault of(DatabaseException failure) {
    return failure.errors().fault(failure);
  }
}
