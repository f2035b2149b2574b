package dev.sluice.database.mysql;

import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.RefusalReasons;
import dev.sluice.database.ServerErrors;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The errors of MySQL and MariaDB, by their numbers. */
final class MySqlErrors implements ServerErrors {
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

  private static final Map<Integer, String> REASONS =
      Map.ofEntries(
          Map.entry(1048, RefusalReasons.NULL),
          Map.entry(1062, RefusalReasons.DUPLICATE),
          Map.entry(1264, RefusalReasons.OUT_OF_RANGE),
          Map.entry(1265, "The target's column would have to cut the value."),
          Map.entry(1292, RefusalReasons.INVALID),
          Map.entry(
              1366, "The target's column cannot hold the value, or lacks one of its characters."),
          Map.entry(1406, RefusalReasons.TOO_LONG),
          Map.entry(1452, RefusalReasons.ORPHAN),
          Map.entry(1526, "The target has no partition for the row."),
          Map.entry(3819, RefusalReasons.CHECK),
          Map.entry(4025, RefusalReasons.CHECK));

  private static final int DUPLICATE_KEY = 1062;

  private static final Set<Integer> TOO_WIDE = Set.of(1071, 1118, 1709);

  private static final Set<Integer> COLUMN_IN_USE =
      Set.of(1054, 1072, 1553, 1828, 1829, 3108, 3837, 3855, 3959);

  private static final Set<Integer> BAD_VALUE = Set.of(1265, 1300, 1366, 1977);

  @Override
  public boolean raised(SQLException failure) {
    return true;
  }

  @Override
  public String id(DatabaseException failure) {
    return Integer.toString(failure.code());
  }

  @Override
  public boolean connectionLost(DatabaseException failure) {
    return failure.state().startsWith("08");
  }

  @Override
  public boolean lockedOut(DatabaseException failure) {
    return failure.code() == 1205;
  }

  @Override
  public boolean missingOrDenied(DatabaseException failure) {
    return failure.state().startsWith("42");
  }

  @Override
  public boolean signInDenied(DatabaseException failure) {
    return failure.code() == 1045 || failure.code() == 1698;
  }

  @Override
  public String tlsOptions() {
    return "sslMode and trustCertificateKeyStoreUrl";
  }

  @Override
  public Fault fault(DatabaseException failure) {
    int code = failure.code();
    if (CLASHES.contains(code)) {
      return Fault.CLASH;
    }
    // Classes 22, 23 and 45: bad data, a constraint, and a trigger's own error.
    if (BAD_ROWS.contains(code) || failure.state().matches("(22|23|45).*")) {
      return Fault.ROW;
    }
    // Classes 08, 40 and 70: a lost connection, a deadlock, and a killed statement.
    return failure.state().matches("(08|40|70).*")
            || Stream.of(LOCKS, DISK_OR_MEMORY, READ_ONLY, LIMITS)
                .anyMatch(codes -> codes.contains(code))
        ? Fault.PASSING
        : Fault.TABLE;
  }

  @Override
  public boolean isOrphan(DatabaseException failure) {
    return failure.code() == 1216 || failure.code() == 1452;
  }

  @Override
  public boolean isSignal(DatabaseException failure) {
    return failure.code() == 1644 || failure.state().startsWith("45");
  }

  @Override
  public Optional<String> reason(DatabaseException failure) {
    return Optional.ofNullable(REASONS.get(failure.code()));
  }

  @Override
  public Obstacle obstacle(DatabaseException failure) {
    if (TOO_WIDE.contains(failure.code())) {
      return Obstacle.TOO_WIDE;
    }
    if (COLUMN_IN_USE.contains(failure.code())) {
      return Obstacle.COLUMN_IN_USE;
    }
    if (failure.code() == DUPLICATE_KEY) {
      return Obstacle.EQUAL_KEYS;
    }
    return failure.state().matches("2[23].*") || BAD_VALUE.contains(failure.code())
        ? Obstacle.BAD_VALUE
        : Obstacle.OTHER;
  }
}
