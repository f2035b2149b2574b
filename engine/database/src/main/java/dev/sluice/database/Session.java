package dev.sluice.database;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connection, set up so that values mean the same everywhere: UTC, utf8mb4, and a strict SQL
 * mode that still takes the zero and invalid dates that a source may hold. Not thread-safe.
 */
public final class Session implements AutoCloseable {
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

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the current row of a result, and says whether more are wanted. */
  @FunctionalInterface
  public interface RowVisitor {
    boolean visit(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final ServerVersion version;

  /** The driver holds its lock for each row of a streamed result, and not between them. */
  private volatile boolean streaming;

  private Session(Connection connection) throws SQLException {
    this.connection = connection;
    this.version = ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion());
  }

  public static Session open(Account account) {
    Session session = openAsConfigured(account);
    ServerVersion version = session.version;
    return session.setUp(
        UNIFORM
            + (version.setsTimestampDefaults() ? ", explicit_defaults_for_timestamp = 1" : "")
            + (version.mariaDb() && version.number() < 110500
                ? ", alter_algorithm = 'DEFAULT'"
                : ""),
        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
  }

  /** Opens a session with the server's own time zone and SQL mode, as a user's client has. */
  public static Session openAsConfigured(Account account) {
    return Hosts.connect(account, host -> connect(account, host));
  }

  private static Session connect(Account account, HostAndPort host) {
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
    // The driver would set and reset net_write_timeout around each streamed query.
    properties.put("netTimeoutForStreamingResults", "0");
    // The binlog is read from the connection's own stream.
    properties.put("useCompression", "false");
    try {
      Session session =
          new Session(new com.mysql.cj.jdbc.Driver().connect(account.urlOf(host), properties));
      if (!session.version.isSupported()) {
        session.close();
        throw new Refusal(
            new Problem(
                account.line(),
                "The server at "
                    + host
                    + " is "
                    + session.version
                    + ", which is older than Sluice can work with.",
                "Upgrade it to MySQL 5.7.9 or MariaDB 10.5, or to anything later."));
      }
      return session.setUp(PINNED, "SET SESSION TRANSACTION READ WRITE");
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  /** Runs statements on a new session, and closes it if one fails. */
  @CanIgnoreReturnValue
  public Session setUp(String... statements) {
    try {
      Stream.of(statements).forEach(this::execute);
      return this;
    } catch (DatabaseException e) {
      close();
      throw e;
    }
  }

  /**
   * Makes a statement fail after it has waited this long for a lock. MySQL waits at least a second.
   */
  @CanIgnoreReturnValue
  public Session waitingForLocks(int seconds) {
    return setUp(
        "SET lock_wait_timeout = %d, innodb_lock_wait_timeout = %d"
            .formatted(isMariaDb() ? seconds : Math.max(1, seconds), Math.max(1, seconds)));
  }

  /**
   * Reads as a rule is meant: in the server's own time zone, under this SQL mode, and on this day.
   */
  void asRulesRead(String sqlMode, @Nullable String day, Runnable read) {
    execute(Sql.of("SET @uniform = @@sql_mode, sql_mode = ").string(sqlMode).text());
    try {
      inServerZone(day == null ? read : () -> onDay(day, read));
    } finally {
      execute("SET sql_mode = @uniform");
    }
  }

  private void onDay(String day, Runnable read) {
    execute(Sql.of("SET timestamp = UNIX_TIMESTAMP(").string(day + " 12:00:00").add(")").text());
    try {
      read.run();
    } finally {
      execute("SET timestamp = DEFAULT");
    }
  }

  /** The date in the server's own time zone. */
  public String today() {
    return first(
            "SELECT CAST(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)) AS CHAR)")
        .orElseThrow();
  }

  /** Starts a transaction whose reads all see one moment. */
  public void beginSnapshot() {
    execute("COMMIT");
    execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  }

  /** Reads in the server's own time zone, where every other read is in UTC. */
  void inServerZone(Runnable read) {
    execute("SET time_zone = @@global.time_zone");
    try {
      read.run();
    } finally {
      execute("SET time_zone = '+00:00'");
    }
  }

  public boolean isMariaDb() {
    return version.mariaDb();
  }

  public ServerVersion version() {
    return version;
  }

  public Connection connection() {
    return connection;
  }

  /** Runs a statement that has no parameters. */
  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  /** Runs DDL, which takes as long as the table is large. */
  public void executeWithoutTimeout(String sql) {
    withoutTimeout(() -> execute(sql));
  }

  /** Runs statements that take as long as their tables are large. */
  public void withoutTimeout(Runnable statements) {
    try {
      int timeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, 0);
      try {
        statements.run();
      } finally {
        connection.setNetworkTimeout(Runnable::run, timeout);
      }
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  public <T> List<T> list(Sql sql, RowReader<T> reader) {
    List<T> rows = new ArrayList<>();
    stream(sql, row -> rows.add(reader.read(row)));
    return rows;
  }

  /** Visits a result without holding all of it in memory. */
  public void stream(Sql sql, RowVisitor visitor) {
    streaming = true;
    try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
      sql.bind(statement);
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet rows = statement.executeQuery()) {
        boolean wanted = true;
        while (wanted && rows.next()) {
          wanted = visitor.visit(rows);
        }
      }
    } catch (SQLException e) {
      throw new DatabaseException(e);
    } finally {
      streaming = false;
    }
  }

  /** The first value of a query, unless it is NULL or there is no row. */
  public Optional<String> first(String sql, Object... parameters) {
    return list(Sql.of(sql, parameters), row -> Optional.ofNullable(row.getString(1))).stream()
        .findFirst()
        .flatMap(value -> value);
  }

  /** A query's rows as text; a {@link dev.sluice.core.schema.ServerProbe}. */
  public List<List<@Nullable String>> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>(width);
        for (int i = 1; i <= width; i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  /** Hands the signed-in socket over, with its TLS if it has any. No statement may follow. */
  public Socket takeSocket() throws IOException {
    streaming = true;
    return ((NativeSession) ((JdbcConnection) connection).getSession())
        .getProtocol()
        .getSocketConnection()
        .getMysqlSocket();
  }

  /**
   * Rolls back, and never waits, whichever thread calls it. An idle session signs off, since a
   * server logs each connection that is merely dropped. A busy one is dropped, which frees the
   * thread that waits on it.
   */
  @Override
  public void close() {
    Lock driver = ((JdbcConnection) connection).getConnectionLock();
    boolean locked = driver.tryLock();
    try {
      if (locked && !streaming) {
        connection.close();
      } else {
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      throw new DatabaseException(e);
    } finally {
      if (locked) {
        driver.unlock();
      }
    }
  }
}
