package dev.sluice.database;

import java.sql.SQLException;
import java.util.Optional;

/** The part of a {@link Dialect} that tells what its errors mean. */
public interface ServerErrors {
  /** Why the server refused to alter a table. */
  enum Obstacle {
    /** A row or a key would be too wide. */
    TOO_WIDE,
    /** An index, a constraint, a view or another column needs a column. */
    COLUMN_IN_USE,
    /** Two rows would have one key. */
    EQUAL_KEYS,
    /** Some old value does not convert. */
    BAD_VALUE,
    /** Another session has just created the table's database. */
    RACE,
    OTHER
  }

  /** Whether the failure comes from this dialect's driver. */
  boolean raised(SQLException failure);

  /** What the server's manual lists the error under. */
  String id(DatabaseException failure);

  boolean connectionLost(DatabaseException failure);

  boolean lockedOut(DatabaseException failure);

  boolean missingOrDenied(DatabaseException failure);

  boolean signInDenied(DatabaseException failure);

  /** The options of a url that set up TLS, for a message. */
  String tlsOptions();

  Fault fault(DatabaseException failure);

  /** Whether a foreign key found no parent row. */
  boolean isOrphan(DatabaseException failure);

  /** Whether the failure is a trigger's own, with the trigger's text. */
  boolean isSignal(DatabaseException failure);

  /** Why a row was refused, if that is known. It quotes no value. */
  Optional<String> reason(DatabaseException failure);

  Obstacle obstacle(DatabaseException failure);
}
