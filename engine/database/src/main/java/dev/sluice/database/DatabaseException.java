package dev.sluice.database;

import static java.util.Objects.requireNonNull;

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

  /** What the errors of its server mean. */
  public ServerErrors errors() {
    SQLException cause = (SQLException) requireNonNull(getCause());
    return Dialects.find(dialect -> dialect.errors().raised(cause)).errors();
  }

  /** What the server's manual lists the error under. */
  public String id() {
    return errors().id(this);
  }

  /** MySQL's error number, or 0. */
  public int code() {
    return code;
  }

  /** The SQLSTATE, or nothing. */
  public String state() {
    return state;
  }

  /** Whether the statement names something that is missing or that the account may not use. */
  public boolean missingOrDenied() {
    return errors().missingOrDenied(this);
  }

  /** Whether the statement gave up waiting for a lock. */
  public boolean lockedOut() {
    return errors().lockedOut(this);
  }

  /** Whether the connection is gone, which says nothing against the statement. */
  public boolean connectionLost() {
    return errors().connectionLost(this);
  }
}
