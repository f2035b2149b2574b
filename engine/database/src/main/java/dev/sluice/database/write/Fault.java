package dev.sluice.database.write;

import dev.sluice.database.DatabaseException;
import java.util.Set;
import java.util.stream.Stream;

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

  private static final Set<Integer> CLASHES = Set.of(1062, 1586, 1022, 1169, 1216, 1452);

  /** Bad values that carry a general SQLSTATE, a trigger's SIGNAL, and rows with no partition. */
  private static final Set<Integer> BAD_ROWS =
      Set.of(
          1118, 1265, 1300, 1366, 1411, 1525, 1526, 1591, 1644, 1977, 3037, 3643, 3751, 3819, 3854,
          3905, 3906, 3988);

  private static final Set<Integer> LOCKS = Set.of(1020, 1205, 1206, 1412, 1637);
  private static final Set<Integer> DISK_OR_MEMORY =
      Set.of(3, 5, 1021, 1026, 1030, 1037, 1038, 1041, 1114, 1180, 1181, 1197, 1534, 1598);
  private static final Set<Integer> READ_ONLY = Set.of(1036, 1290, 1792, 1836, 1874);
  private static final Set<Integer> LIMITS =
      Set.of(0, 1135, 1203, 1226, 1461, 3024, 3169, 3950, 4031, 4081, 4082);

  /** Whether the other rows of the statement could have been written. */
  boolean blamesRow() {
    return this == ROW || this == CLASH;
  }

  /** Whether the failure is a trigger's SIGNAL, whose text is the trigger's own. */
  static boolean isSignal(DatabaseException failure) {
    return failure.code() == 1644 || failure.state().startsWith("45");
  }

  /** Whether a foreign key found no parent row. */
  static boolean isOrphan(DatabaseException failure) {
    return failure.code() == 1216 || failure.code() == 1452;
  }

  /** Whether the same statement may well succeed later. */
  public static boolean isPassing(DatabaseException failure) {
    return of(failure) == PASSING;
  }

  static Fault of(DatabaseException failure) {
    int code = failure.code();
    if (CLASHES.contains(code)) {
      return CLASH;
    }
    // Classes 22, 23 and 45: bad data, a constraint, and a trigger's own error.
    if (BAD_ROWS.contains(code) || failure.state().matches("(22|23|45).*")) {
      return ROW;
    }
    // Classes 08, 40 and 70: a lost connection, a deadlock, and a killed statement.
    return failure.state().matches("(08|40|70).*")
            || Stream.of(LOCKS, DISK_OR_MEMORY, READ_ONLY, LIMITS)
                .anyMatch(codes -> codes.contains(code))
        ? PASSING
        : TABLE;
  }
}
