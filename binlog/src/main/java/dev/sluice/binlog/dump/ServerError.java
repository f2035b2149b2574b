package dev.sluice.binlog.dump;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error that the source sent. */
final class ServerError extends IOException {
  private static final long serialVersionUID = 1;

  /** Canal's driver keeps nothing of an error packet but this text. */
  private static final Pattern PRINTED_BY_CANAL =
      Pattern.compile("errorNumber=(\\d+), .*?message=(.*), sqlState=", Pattern.DOTALL);

  private final int number;

  ServerError(int number, String message) {
    super(message);
    this.number = number;
  }

  static Optional<ServerError> in(Throwable failure) {
    if (failure instanceof ServerError error) {
      return Optional.of(error);
    }
    Matcher printed = PRINTED_BY_CANAL.matcher(String.valueOf(failure.getMessage()));
    return printed.find()
        ? Optional.of(new ServerError(Integer.parseInt(printed.group(1)), printed.group(2)))
        : Optional.empty();
  }

  int number() {
    return number;
  }
}
