package dev.sluice.database.postgres;

import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.RefusalReasons;
import dev.sluice.database.ServerErrors;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The errors of PostgreSQL, by their SQLSTATEs. */
final class PostgresErrors implements ServerErrors {
  private static final String DUPLICATE = "23505";
  private static final String ORPHAN = "23503";

  /** A broken connection, a server that is stopping, starting or full, and a session's timeouts. */
  private static final Pattern LOST = Pattern.compile("08...|57P0[1-5]|53300|25P0[34]");

  /** Bad data, a constraint, an index entry that is too large, and two keys that are one there. */
  private static final Pattern BAD_ROW = Pattern.compile("22...|23...|54000|21000");

  /**
   * A deadlock, a lack of disk or memory, a lock, a cancelled statement, and a read-only server.
   */
  private static final Pattern PASSING =
      Pattern.compile("|40...|53...|55P03|55006|57...|58...|25006");

  private static final Map<String, String> REASONS =
      Map.ofEntries(
          Map.entry("22001", RefusalReasons.TOO_LONG),
          Map.entry("22003", RefusalReasons.OUT_OF_RANGE),
          Map.entry("22007", RefusalReasons.INVALID),
          Map.entry("22008", RefusalReasons.OUT_OF_RANGE),
          Map.entry("22P02", RefusalReasons.INVALID),
          Map.entry("22P05", RefusalReasons.INVALID),
          Map.entry("23502", RefusalReasons.NULL),
          Map.entry(ORPHAN, RefusalReasons.ORPHAN),
          Map.entry(DUPLICATE, RefusalReasons.DUPLICATE),
          Map.entry(
              "23514",
              "A CHECK constraint of the target refused the row, or no partition takes it."),
          Map.entry("23P01", "An exclusion constraint of the target refused the row."),
          Map.entry("54000", "The row, or its entry in an index, is too large for the target."));

  /** It goes by the name, so that a pipeline without PostgreSQL loads nothing of its driver. */
  @Override
  public boolean raised(SQLException failure) {
    return failure.getClass().getName().startsWith("org.postgresql.");
  }

  @Override
  public String id(DatabaseException failure) {
    return failure.state();
  }

  @Override
  public boolean connectionLost(DatabaseException failure) {
    return LOST.matcher(failure.state()).matches();
  }

  @Override
  public boolean lockedOut(DatabaseException failure) {
    return failure.state().equals("55P03");
  }

  @Override
  public boolean missingOrDenied(DatabaseException failure) {
    return failure.state().matches("42...|3F000");
  }

  @Override
  public boolean signInDenied(DatabaseException failure) {
    return failure.state().startsWith("28");
  }

  @Override
  public String tlsOptions() {
    return "sslmode and sslrootcert";
  }

  @Override
  public Fault fault(DatabaseException failure) {
    if (Set.of(DUPLICATE, ORPHAN, "23P01").contains(failure.state())) {
      return Fault.CLASH;
    }
    if (BAD_ROW.matcher(failure.state()).matches() || isSignal(failure)) {
      return Fault.ROW;
    }
    return connectionLost(failure) || PASSING.matcher(failure.state()).matches()
        ? Fault.PASSING
        : Fault.TABLE;
  }

  @Override
  public boolean isOrphan(DatabaseException failure) {
    return failure.state().equals(ORPHAN);
  }

  @Override
  public boolean isSignal(DatabaseException failure) {
    return failure.state().matches("P0...|45...");
  }

  @Override
  public Optional<String> reason(DatabaseException failure) {
    return Optional.ofNullable(REASONS.get(failure.state()));
  }

  @Override
  public Obstacle obstacle(DatabaseException failure) {
    return switch (failure.state()) {
      case "42P06" -> Obstacle.RACE;
      case "2BP01" -> Obstacle.COLUMN_IN_USE;
      case DUPLICATE ->
          details(failure).map(ServerErrorMessage::getTable).equals(Optional.of("pg_namespace"))
              ? Obstacle.RACE
              : Obstacle.EQUAL_KEYS;
      default -> failure.state().matches("2[23]...") ? Obstacle.BAD_VALUE : Obstacle.OTHER;
    };
  }

  static Optional<ServerErrorMessage> details(DatabaseException failure) {
    return failure.getCause() instanceof PSQLException cause
        ? Optional.ofNullable(cause.getServerErrorMessage())
        : Optional.empty();
  }
}
