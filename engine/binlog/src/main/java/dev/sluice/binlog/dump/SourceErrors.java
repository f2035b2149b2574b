package dev.sluice.binlog.dump;

import static dev.sluice.binlog.FeedException.Kind.HISTORY_LOST;
import static dev.sluice.binlog.FeedException.Kind.REFUSED;
import static dev.sluice.binlog.FeedException.Kind.UNAVAILABLE;

import com.google.common.base.Throwables;
import dev.sluice.binlog.FeedException;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.SignInErrors;
import java.util.regex.Pattern;

/** Says what a failure to read the binlog means, and what mends it. */
final class SourceErrors {
  private static final int CANNOT_READ_BINLOG = 1236;

  // That one error number stands for many faults, which only its text tells apart.
  private static final Pattern BINLOG_OFF = Pattern.compile("(?i)log is not open|misconfigured");
  private static final Pattern PASSING =
      Pattern.compile("(?i)same server_|net_write|net_flush|heartbeat|shutdown|memory");

  private static final String SIGN_IN =
      "Check the user and password. The account needs the REPLICATION SLAVE grant.";
  private static final String RETRY = "Check that it is up and can be reached.";

  private final Account source;

  SourceErrors(Account source) {
    this.source = source;
  }

  FeedException explain(Throwable failure) {
    if (failure instanceof FeedException explained) {
      return explained;
    }
    if (failure instanceof Refusal) {
      return new FeedException(REFUSED, String.valueOf(failure.getMessage()), failure);
    }
    if (failure instanceof DatabaseException e && SignInErrors.isAboutTls(e)) {
      return new FeedException(
          REFUSED, SignInErrors.explain("source", source, e).toString(), failure);
    }
    Throwable root = Throwables.getRootCause(failure);
    return ServerError.in(failure)
        .map(this::explainRefusal)
        .orElseGet(() -> failure(UNAVAILABLE, root, RETRY));
  }

  private FeedException explainRefusal(ServerError error) {
    return switch (error.number()) {
      case 1227 -> failure(REFUSED, error, "Run GRANT REPLICATION SLAVE ON *.* for this account.");
      case 1044, 1045, 1130, 1251, 1524, 1698, 1820, 1862, 3118, 4151 ->
          failure(REFUSED, error, SIGN_IN);

      case CANNOT_READ_BINLOG -> explainUnreadable(error);
      default -> failure(UNAVAILABLE, error, RETRY);
    };
  }

  /**
   * Treats an unknown reason as lost history: a reconcile makes the targets right, while retrying
   * may never succeed.
   */
  private FeedException explainUnreadable(ServerError error) {
    String reason = String.valueOf(error.getMessage());
    if (BINLOG_OFF.matcher(reason).find()) {
      return failure(REFUSED, error, "Start the server with log_bin and a server_id.");
    }
    return PASSING.matcher(reason).find()
        ? failure(UNAVAILABLE, error, RETRY)
        : failure(HISTORY_LOST, error, "It was purged or reset, or another server answers there.");
  }

  private FeedException failure(FeedException.Kind kind, Throwable cause, String remedy) {
    String reason = cause instanceof ServerError ? cause.getMessage() : cause.toString();
    return new FeedException(
        kind, "Cannot read the binlog of %s (%s). %s".formatted(source, reason, remedy), cause);
  }
}
