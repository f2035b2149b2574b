package dev.sluice.benchmark.data;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.sluice.benchmark.process.Usage;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The one MariaDB that holds the source, {@code raw}, and the target, {@code clean}. */
public final class Server {
  /**
   * The target stays out of the binlog, as if it were another server. So every run reads the same
   * binlog, whatever the runs before it wrote.
   */
  public static final ImmutableList<String> OPTIONS =
      ImmutableList.of(
          "--innodb-buffer-pool-size=2G",
          "--innodb-log-file-size=1G",
          "--innodb-flush-log-at-trx-commit=1",
          "--default-time-zone=+00:00",
          "--binlog-ignore-db=clean",
          "--binlog-ignore-db=sluice");

  private final PrivateDatabase database;

  public Server(Path home) {
    database = PrivateDatabase.start(home, OPTIONS.toArray(String[]::new));
    checkState(database.isMariaDb(), "The benchmark needs MariaDB. Name it in SLUICE_MYSQLD.");
    unlogged(
        """
        CREATE USER reader IDENTIFIED BY '%1$s', writer IDENTIFIED BY '%1$s';
        GRANT SELECT, SHOW VIEW, RELOAD, LOCK TABLES, SHOW DATABASES, REPLICATION SLAVE,
          REPLICATION CLIENT ON *.* TO reader;
        GRANT ALL ON clean.* TO writer;
        GRANT ALL ON sluice.* TO writer
        """
            .formatted(password()));
  }

  public String url() {
    return database.url();
  }

  public int port() {
    return database.port();
  }

  /** The password of both accounts, {@code reader} and {@code writer}. */
  public String password() {
    return database.rootPassword();
  }

  public Connection connect() {
    return database.connect();
  }

  public double cpuSeconds() {
    return Usage.cpuSeconds(ProcessHandle.of(database.pid()).orElseThrow());
  }

  public void execute(String script) {
    database.execute("USE raw; " + script);
  }

  /** Runs statements that no contender is to see in the binlog. */
  public void unlogged(String script) {
    database.execute("SET sql_log_bin = 0; " + script);
  }

  /**
   * A counter of {@code USER_STATISTICS}, summed over some accounts. They start at the first call.
   */
  public long counter(String counter, String... accounts) throws SQLException {
    unlogged("SET GLOBAL userstat = 1");
    return Long.parseLong(
        column(
                "SELECT IFNULL(SUM(%s), 0) FROM information_schema.USER_STATISTICS WHERE USER IN ('%s')"
                    .formatted(counter, String.join("', '", accounts)))
            .get(0));
  }

  public List<String> column(String query) throws SQLException {
    try (Connection connection = connect()) {
      return Rows.column(connection, query);
    }
  }

  /** Leaves nothing but these tables and their targets, all empty, and an empty binlog. */
  public void startOver(List<Table> tables) {
    unlogged("CREATE OR REPLACE DATABASE raw; RESET MASTER");
    unlogged(tables.stream().map(table -> table.create(table.source())).collect(joining(";")));
    unlogged("CREATE OR REPLACE DATABASE clean");
    unlogged(tables.stream().map(table -> table.create(table.target())).collect(joining(";")));
  }

  /** Keeps the table itself: Sluice would answer a new one with a reconcile. */
  public void emptyTarget(Table table) {
    unlogged("TRUNCATE " + table.target());
  }
}
