package dev.sluice.database.mysql;

import com.google.common.net.HostAndPort;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Connector;
import dev.sluice.database.ServerVersion;
import dev.sluice.database.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.Lock;

/**
 * Sessions in UTC and utf8mb4, with a strict SQL mode that still takes the zero and invalid dates
 * that a source may hold.
 */
final class MySqlConnector implements Connector {
  /**
   * What no global setting or {@code init_connect} may change, in any session. A server reads only
   * the comments that are meant for its flavour and version.
   */
  private static final String PINNED =
      """
      SET autocommit = 1, completion_type = 0, sql_select_limit = 18446744073709551615,
        sql_big_selects = 1, sql_safe_updates = 0, sql_auto_is_null = 0, sql_quote_show_create = 1,
        foreign_key_checks = 1, unique_checks = 1, lc_messages = 'en_US'
        /*!50708 , max_execution_time = 0 */
        /*!80030 , show_gipk_in_create_table_and_information_schema = 1 */
        /*M!100500 , max_error_count = 1024, max_statement_time = 0, idle_transaction_timeout = 0,
          idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0,
          system_versioning_asof = DEFAULT */""";

  /** Each server has a limit past which a long list of keys turns into a table scan. */
  private static final String UNIFORM =
      """
      SET time_zone = '+00:00', max_sort_length = 16384, lock_wait_timeout = 30, wait_timeout = 2147483,
        net_write_timeout = 600,
        sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'
        /*!50709 , range_optimizer_max_mem_size = 0 */
        /*M!100500 , in_predicate_conversion_threshold = 0 */""";

  @Override
  public Connection connect(Account account, HostAndPort host) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "user", account.user().value(),
            "password", account.password().value(),
            "characterEncoding", "UTF-8",
            "connectionTimeZone", "UTC",
            "connectTimeout", account.hosts().size() == 1 ? "10000" : "3000",
            "socketTimeout", "120000",
            "jdbcCompliantTruncation", "false",
            "useLocalSessionState", "true",
            "tinyInt1isBit", "false",
            "enableEscapeProcessing", "false"));
    properties.put("openTelemetry", "DISABLED");
    properties.put("processEscapeCodesForPrepStmts", "false");
    properties.put("maintainTimeStats", "false");
    // Rows are read as the text that the server sends, through a plain buffer.
    properties.put("useServerPrepStmts", "false");
    properties.put("useCursorFetch", "false");
    properties.put("useReadAheadInput", "false");
    properties.put("useUnbufferedInput", "false");
    // Keeps the parsed text of the last few statements, in the driver.
    properties.put("cachePrepStmts", "true");
    properties.put("prepStmtCacheSqlLimit", "1024");
    // The driver would set and reset net_write_timeout around each streamed query.
    properties.put("netTimeoutForStreamingResults", "0");
    // The binlog is read from the connection's own stream.
    properties.put("useCompression", "false");

    Connection connection = new com.mysql.cj.jdbc.Driver().connect(account.urlOf(host), properties);
    ServerVersion version =
        ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion());
    if (!version.isSupported()) {
      connection.close();
      throw new Refusal(
          new Problem(
              account.line(),
              "The server at "
                  + host
                  + " is "
                  + version
                  + ", which is older than Sluice can work with.",
              "Upgrade it to MySQL 5.7.9 or MariaDB 10.5, or to anything later."));
    }
    return connection;
  }

  @Override
  public List<String> pinning() {
    return List.of(PINNED, "SET SESSION TRANSACTION READ WRITE");
  }

  @Override
  public List<String> uniform(Session session) {
    ServerVersion version = session.version();
    return List.of(
        UNIFORM
            + (version.setsTimestampDefaults() ? ", explicit_defaults_for_timestamp = 1" : "")
            + (version.mariaDb() && version.number() < 110500
                ? ", alter_algorithm = 'DEFAULT'"
                : ""),
        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
  }

  @Override
  public List<String> snapshot() {
    return List.of(
        "COMMIT",
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        "START TRANSACTION WITH CONSISTENT SNAPSHOT");
  }

  @Override
  public String lockTimeout(Session session, int seconds) {
    return "SET lock_wait_timeout = %d, innodb_lock_wait_timeout = %d"
        .formatted(session.isMariaDb() ? seconds : Math.max(1, seconds), Math.max(1, seconds));
  }

  @Override
  public String idleTimeout(int seconds) {
    return "SET wait_timeout = " + seconds;
  }

  /** The driver then reads a row at a time. */
  @Override
  public int fetchSize() {
    return Integer.MIN_VALUE;
  }

  /** The server undoes a failed statement alone. */
  @Override
  public void attempt(Session session, Runnable statements) {
    statements.run();
  }

  /**
   * An idle session signs off, since a server logs each connection that is merely dropped. A busy
   * one is dropped, which frees the thread that waits on it.
   */
  @Override
  public void close(Connection connection, boolean streaming) throws SQLException {
    Lock driver = ((JdbcConnection) connection).getConnectionLock();
    boolean locked = driver.tryLock();
    try {
      if (locked && !streaming) {
        connection.close();
      } else {
        connection.abort(Runnable::run);
      }
    } finally {
      if (locked) {
        driver.unlock();
      }
    }
  }
}
