package dev.sluice.database;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.Resultset;
import com.mysql.cj.protocol.ResultsetRows;
import com.mysql.cj.result.Row;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connection, set up so that values mean the same everywhere: in UTC and Unicode, and with no
 * value changed to fit. Not thread-safe.
 */
public final class Session implements AutoCloseable {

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
  private final Dialect dialect;
  private final ServerVersion version;

  /** The driver holds its lock for each row of a streamed result, and not between them. */
  private volatile boolean streaming;

  private Session(Connection connection, Dialect dialect) throws SQLException {
    this.dialect = dialect;
    this.connection = connection;
    this.version = ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion());
  }

  public static Session open(Account account) {
    Session session = openAsConfigured(account);
    return session.setUp(session.dialect.connector().uniform(session).toArray(String[]::new));
  }

  /** Opens a session with the server's own time zone and SQL mode, as a user's client has. */
  public static Session openAsConfigured(Account account) {
    return Hosts.connect(account, host -> connect(account, host));
  }

  /** Asks each question on a connection of its own, with the server's own settings. */
  public static ServerProbe probe(Account account) {
    return sql -> {
      try (Session session = openAsConfigured(account)) {
        return session.query(sql);
      }
    };
  }

  private static Session connect(Account account, HostAndPort host) {
    Dialect dialect = Dialect.of(account.kind());
    try {
      return new Session(dialect.connector().connect(account, host), dialect)
          .setUp(dialect.connector().pinning().toArray(String[]::new));
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  /** A table's name as SQL for this server. */
  public String name(TableName table) {
    return dialect.name(table);
  }

  /** What the server tells of itself and of the account's rights. */
  public ServerCatalog server() {
    return dialect.catalog(this);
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
    return setUp(dialect.connector().lockTimeout(this, seconds));
  }

  /** Makes the server end the session, and free its locks, once it has been silent for so long. */
  public void endingWhenSilent(int seconds) {
    execute(dialect.connector().idleTimeout(seconds));
  }

  /** Commits what some statements do, or rolls it back if one of them fails. */
  public void inTransaction(Runnable statements) {
    execute("BEGIN");
    try {
      statements.run();
      execute("COMMIT");
    } catch (RuntimeException e) {
      execute("ROLLBACK");
      throw e;
    }
  }

  /** Runs a statement inside a transaction that is to go on even if the statement fails. */
  public void attempt(Runnable statement) {
    dialect.connector().attempt(this, statement);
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
    dialect.connector().snapshot().forEach(this::execute);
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

  /** That of a MySQL or MariaDB server. */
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

  /** Runs a statement that may write any number of rows, and returns that number. */
  @CanIgnoreReturnValue
  public long write(String sql) {
    long[] rows = new long[1];
    withoutTimeout(
        () -> {
          try (Statement statement = connection.createStatement()) {
            rows[0] = statement.executeLargeUpdate(sql);
          } catch (SQLException e) {
            throw new DatabaseException(e);
          }
        });
    return rows[0];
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

  /**
   * Visits a result. MySQL's driver does not hold all of it in memory; a {@link ColumnReader} never
   * does.
   */
  public void stream(Sql sql, RowVisitor visitor) {
    read(
        sql,
        rows -> {
          boolean wanted = true;
          while (wanted && rows.next()) {
            wanted = visitor.visit(rows);
          }
        });
  }

  /**
   * As {@link #stream}, for MySQL's rows as they were sent. JDBC's getters take a lock for each
   * value, and would take most of a first copy's time.
   */
  void streamRaw(Sql sql, Predicate<Row> visitor) {
    read(
        sql,
        result -> {
          ResultsetRows rows = ((Resultset) result).getRows();
          try {
            Row row = rows.next();
            while (row != null && visitor.test(row)) {
              row = rows.next();
            }
          } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
          }
        });
  }

  private interface ResultReader {
    void read(ResultSet result) throws SQLException;
  }

  private void read(Sql sql, ResultReader reader) {
    streaming = true;
    try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
      sql.bind(statement);
      statement.setFetchSize(dialect.connector().fetchSize());
      try (ResultSet rows = statement.executeQuery()) {
        reader.read(rows);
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
      while (result.next()) {
        rows.add(texts(result));
      }
      return rows;
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  /** The current row of a result, as text. */
  public static List<@Nullable String> texts(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    List<@Nullable String> row = new ArrayList<>(width);
    for (int i = 1; i <= width; i++) {
      row.add(result.getString(i));
    }
    return row;
  }

  /** Hands the signed-in socket over, with its TLS if it has any. No statement may follow. */
  public Socket takeSocket() throws IOException {
    streaming = true;
    return ((NativeSession) ((JdbcConnection) connection).getSession())
        .getProtocol()
        .getSocketConnection()
        .getMysqlSocket();
  }

  /** Rolls back, and never waits, whichever thread calls it. A thread that waits on it is freed. */
  @Override
  public void close() {
    try {
      dialect.connector().close(connection, streaming);
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }
}
