package dev.sluice.database;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.sluice.core.pipeline.Account;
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
import org.jspecify.annotations.Nullable;

/**
 * One connection, set up so that values mean the same everywhere: UTC, utf8mb4, and a strict SQL
 * mode that still takes the zero and invalid dates that a source may hold. Not thread-safe.
 */
public final class Session implements AutoCloseable {
  private static final String SETUP =
      "SET time_zone = '+00:00', max_sort_length = 16384, lock_wait_timeout = 30, sql_safe_updates = 0,"
          + " sql_select_limit = 18446744073709551615, wait_timeout = 2147483,"
          + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'";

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
  private final boolean mariaDb;

  /** The driver holds its lock for each row of a streamed result, and not between them. */
  private volatile boolean streaming;

  private Session(Connection connection) throws SQLException {
    this.connection = connection;
    this.mariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }

  public static Session open(Account account) {
    Session session = openAsConfigured(account);
    try {
      session.execute(SETUP);
      session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
      // Each server has a limit past which a long list of keys turns into a table scan.
      session.execute(
          session.mariaDb
              ? "SET in_predicate_conversion_threshold = 0, explicit_defaults_for_timestamp = 1"
              : "SET range_optimizer_max_mem_size = 0");
      return session;
    } catch (DatabaseException e) {
      session.close();
      throw e;
    }
  }

  /** Opens a session with the server's own time zone and SQL mode, as a user's client has. */
  public static Session openAsConfigured(Account account) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "user", account.user().value(),
            "password", account.password().value(),
            "characterEncoding", "UTF-8",
            "connectionTimeZone", "UTC",
            "connectTimeout", "10000",
            "socketTimeout", "120000",
            "jdbcCompliantTruncation", "false",
            "useLocalSessionState", "true",
            "tinyInt1isBit", "false",
            "enableEscapeProcessing", "false"));
    properties.put("openTelemetry", "DISABLED");
    properties.put("processEscapeCodesForPrepStmts", "false");
    try {
      return new Session(new com.mysql.cj.jdbc.Driver().connect(account.url().value(), properties));
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  public boolean isMariaDb() {
    return mariaDb;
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
    try {
      int timeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, 0);
      try {
        execute(sql);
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
