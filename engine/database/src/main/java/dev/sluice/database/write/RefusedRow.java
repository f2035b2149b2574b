package dev.sluice.database.write;

import dev.sluice.core.lane.Outcome;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.RowWriter;

/**
 * Turns the server's error into a reject. Its message may quote a value, so only names are kept.
 */
final class RefusedRow {
  private RefusedRow() {}

  static Outcome.Rejected of(Outcome.Kept row, DatabaseException failure, RowWriter writer) {
    return new Outcome.Rejected(
        row.key(),
        failure.errors().isSignal(failure) ? "" : writer.blame(row, failure),
        reason(failure),
        Fault.of(failure) == Fault.CLASH);
  }

  static String reason(DatabaseException failure) {
    String reason =
        failure.errors().isSignal(failure)
            ? "A trigger of the target refused the row."
            : failure.errors().reason(failure).orElse("The target refused the row.");
    return reason + " (error " + failure.id() + ")";
  }
}
