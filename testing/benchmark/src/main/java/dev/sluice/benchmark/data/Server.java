package dev.sluice.benchmark.data;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.sluice.benchmark.process.Usage;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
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
  private final int sourcePort;

  private Server(PrivateDatabase database, int sourcePort) {
    this.database = database;
    this.sourcePort = sourcePort;
  }

  public Server(Path home) {
    database = PrivateDatabase.start(home, OPTIONS.toArray(String[]::new));
    sourcePort = database.port();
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

  /**
   * The same server, which contenders reach as their source only after a round trip of this length.
   */
  public Server away(Duration roundTrip) throws IOException {
    return new Server(database, new DelayLine(port(), roundTrip).port());
  }

  public int sourcePort() {
    return sourcePort;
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

  /**
   * Puts the target back as it was before a load. Sluice would answer a new table with a reconcile.
   */
  public void resetTarget(Table table) throws SQLException {
    unlogged("TRUNCATE " + table.target());
    if (column(
            "SELECT CONCAT('raw.', TABLE_NAME) FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'raw'")
        .contains(Load.BEFORE)) {
      unlogged("INSERT INTO " + table.target() + " SELECT * FROM " + Load.BEFORE);
    }
  }
}
