package dev.sluice.database;

import java.sql.SQLException;
import java.util.Objects;

/** A failed database call, without the checked exception. */
public final class DatabaseException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final int code;
  private final String state;

  public DatabaseException(SQLException cause) {
    super(cause.getMessage(), cause);
    this.code = cause.getErrorCode();
    this.state = Objects.requireNonNullElse(cause.getSQLState(), "");
  }

  /** The server's error number, or 0. */
  public int code() {
    return code;
  }

  /** The SQLSTATE, or nothing. */
  public String state() {
    return state;
  }

  /** Whether the statement names something that is missing or that the account may not use. */
  public boolean missingOrDenied() {
    return state.startsWith("42");
  }

  /** Whether the statement gave up waiting for a lock. */
  public boolean lockedOut() {
    return code == 1205;
  }

  /** Whether the connection is gone, which says nothing against the statement. */
  public boolean connectionLost() {
    return state.startsWith("08");
  }
}
