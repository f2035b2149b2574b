package dev.sluice.web.rows;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.write.PostedRows;
import java.util.ArrayList;
import java.util.List;

/** Checks the accounts under {@code insert-as}. It writes nothing. */
public final class Inserters {
  private static final int NO_SUCH_TABLE = 1146;

  private Inserters() {}

  public static List<Problem> problems(Pipeline pipeline) {
    List<Problem> problems = new ArrayList<>();
    for (TableEntry entry : pipeline.tables()) {
      Account inserter = entry.api() == null ? null : entry.api().inserter();
      if (inserter == null) {
        continue;
      }
      try (Session session = PostedRows.connect(inserter)) {
        PostedRows.rehearse(session, entry.from());
      } catch (DatabaseException e) {
        // A missing table, a read-only server or a column without a default is not the account's
        // fault.
        if (e.code() != NO_SUCH_TABLE && (e.missingOrDenied() || isSignInRefused(e))) {
          problems.add(
              new Problem(
                  inserter.line(),
                  inserter + " cannot insert into " + entry.from() + " (" + e.getMessage() + ").",
                  "Check its password, and grant it INSERT on " + entry.from().sql() + "."));
        }
      }
    }
    return problems;
  }

  /** A wrong password, or an account that MySQL or MariaDB holds locked. */
  private static boolean isSignInRefused(DatabaseException failure) {
    return failure.state().startsWith("28") || failure.code() == 3118 || failure.code() == 4151;
  }
}
