package dev.sluice.database.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Connector;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Sessions in UTC that print each value in full, and in the form that {@link ValueText} reads. */
final class PostgresConnector implements Connector {
  private static final int OLDEST_RELEASE = 14;

  /**
   * What no setting of the server, the database or the role may change. Without row_security, a
   * query fails where a policy would hide rows from it.
   */
  private static final String PINNED =
      """
      SET standard_conforming_strings = on; SET array_nulls = on; SET bytea_output = hex;
      SET IntervalStyle = postgres; SET extra_float_digits = 3; SET row_security = off;
      SET default_transaction_read_only = off; SET statement_timeout = 0; SET jit = off;
      SET idle_session_timeout = 0; SET idle_in_transaction_session_timeout = 0;
      SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) IS NOT NULL""";

  @Override
  public Connection connect(Account account, HostAndPort host) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "user", account.user().value(),
            "password", account.password().value(),
            "ApplicationName", "sluice",
            "connectTimeout", account.hosts().size() == 1 ? "10" : "3",
            "socketTimeout", "120",
            "tcpKeepAlive", "true",
            "binaryTransfer", "false"));
    // An error's detail quotes the whole row.
    properties.put("logServerErrorDetail", "false");
    org.postgresql.Driver driver = new org.postgresql.Driver();
    // The driver's own complaint quotes the url, which may have the password of a key file.
    if (!driver.acceptsURL(account.urlOf(host))) {
      throw new Refusal(
          new Problem(
              account.line(),
              "The options of the target's url are malformed.",
              "Write them as ?NAME=VALUE&NAME=VALUE, with %25 for a percent sign."));
    }
    Connection connection = requireNonNull(driver.connect(account.urlOf(host), properties));
    int release = connection.getMetaData().getDatabaseMajorVersion();
    if (release < OLDEST_RELEASE) {
      connection.close();
      throw new Refusal(
          new Problem(
              account.line(),
              "The server at "
                  + host
                  + " is PostgreSQL "
                  + release
                  + ", which is older than Sluice can work with.",
              "Upgrade it to PostgreSQL " + OLDEST_RELEASE + " or later."));
    }
    return connection;
  }

  @Override
  public List<String> pinning() {
    return List.of(PINNED);
  }

  @Override
  public List<String> uniform(Session session) {
    return List.of(
        "SET TIME ZONE 'UTC'; SET lock_timeout = '30s'; SET default_transaction_isolation = 'read committed'");
  }

  /** The snapshot is taken by the first query. */
  @Override
  public List<String> snapshot() {
    return List.of("BEGIN; COMMIT", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
  }

  /** Autovacuum gives up a table's lock only after someone has waited a second for it. */
  @Override
  public String lockTimeout(Session session, int seconds) {
    return "SET lock_timeout = " + (1_000 * seconds + 250);
  }

  @Override
  public String idleTimeout(int seconds) {
    return "SET idle_session_timeout = '%1$ds'; SET idle_in_transaction_session_timeout = '%1$ds'; SET tcp_user_timeout = '%1$ds'; SET tcp_keepalives_idle = '%1$ds'"
        .formatted(seconds);
  }

  /** The driver reads a whole result, unless it manages the transaction itself. */
  @Override
  public int fetchSize() {
    return 0;
  }

  /** A failed statement aborts the whole transaction, unless a savepoint came before it. */
  @Override
  public void attempt(Session session, Runnable statements) {
    if (isIdle(session.connection())) {
      statements.run();
      return;
    }
    // A deferred constraint would fail the commit, where no row can be blamed.
    session.execute("SET CONSTRAINTS ALL IMMEDIATE; SAVEPOINT attempt");
    try {
      statements.run();
    } catch (DatabaseException e) {
      if (!e.connectionLost()) {
        session.execute("ROLLBACK TO attempt; RELEASE attempt");
      }
      throw e;
    }
    session.execute("RELEASE attempt");
  }

  /** The driver signs off without its lock, and then closes the socket under any reader. */
  @Override
  public void close(Connection connection, boolean streaming) throws SQLException {
    connection.close();
  }

  private static boolean isIdle(Connection connection) {
    return ((BaseConnection) connection).getTransactionState() == TransactionState.IDLE;
  }
}
