package dev.sluice.binlog.dump;

import dev.sluice.database.DatabaseException;
import java.io.IOException;
import java.util.Optional;

/** An error that the source sent. */
final class ServerError extends IOException {
  private static final long serialVersionUID = 1;

  private final int number;

  ServerError(int number, String message) {
    super(message);
    this.number = number;
  }

  static Optional<ServerError> in(Throwable failure) {
    if (failure instanceof DatabaseException e && e.code() != 0) {
      return Optional.of(new ServerError(e.code(), String.valueOf(e.getMessage())));
    }
    return failure instanceof ServerError error ? Optional.of(error) : Optional.empty();
  }

  int number() {
    return number;
  }
}
