package dev.sluice.database;

import dev.sluice.core.schema.TableName;
import java.util.Set;

/** Asks the servers whether an account may do what Sluice needs, without doing it. */
public final class Grants {
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143, 1227);

  private Grants() {}

  /** The server checks privileges when it prepares a statement, before it looks for the table. */
  public static boolean allow(Session session, String statement) {
    try {
      session.stream(Sql.of("SELECT @probe := ?", statement), row -> true);
      session.execute("PREPARE probe FROM @probe");
      return true;
    } catch (DatabaseException e) {
      if (!e.missingOrDenied()) {
        throw e;
      }
      return !denied(e);
    }
  }

  public static boolean denied(DatabaseException failure) {
    return DENIED.contains(failure.code());
  }

  public static boolean allowWriting(
      Session session, TableName table, String column, boolean creating) {
    String name = TableName.quote(column);
    return allow(
            session,
            "INSERT INTO "
                + table.sql()
                + " ("
                + name
                + ") VALUES (NULL) ON DUPLICATE KEY UPDATE "
                + name
                + " = NULL")
        && allow(session, "DELETE FROM " + table.sql())
        && allow(session, "SELECT * FROM " + table.sql())
        && (!creating || allow(session, "CREATE TABLE " + table.sql() + " (id INT)"));
  }

  /** The statement that mends a missing grant. */
  public static String remedy(Session session, String privileges, String object) {
    String account = session.first("SELECT CURRENT_USER()").orElseThrow();
    int at = account.lastIndexOf('@');
    return "Run as an administrator: GRANT "
        + privileges
        + " ON "
        + object
        + " TO "
        + TableName.quote(account.substring(0, at))
        + "@"
        + TableName.quote(account.substring(at + 1));
  }
}
