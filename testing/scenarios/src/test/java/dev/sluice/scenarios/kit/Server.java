package dev.sluice.scenarios.kit;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.sluice.core.schema.TableName;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A real database at +08:00, with a read-only account and a writing one. Its SELECT is the oracle.
 */
public final class Server implements Oracle, AutoCloseable {
  public static final String PASSWORD = "s3cret-Pw";

  private static final String ACCOUNTS =
      """
      CREATE USER reader@'127.0.0.1' IDENTIFIED BY '%1$s', writer@'127.0.0.1' IDENTIFIED BY '%1$s';
      GRANT SELECT, SHOW VIEW, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO reader@'127.0.0.1';
      GRANT ALL ON `clean%%`.* TO writer@'127.0.0.1';
      GRANT ALL ON sluice.* TO writer@'127.0.0.1';
      CREATE DATABASE util;
      CREATE TABLE util.digits (d INT PRIMARY KEY);
      INSERT INTO util.digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
      CREATE TABLE util.thousand (d INT PRIMARY KEY);
      INSERT INTO util.thousand SELECT a.d + 10 * b.d + 100 * c.d AS d FROM util.digits a, util.digits b, util.digits c;
      """;

  private static final Supplier<Server> SHARED = Suppliers.memoize(Server::start);

  private static final AtomicInteger SERVER_IDS = new AtomicInteger(1);

  private final List<String> options;
  private volatile PrivateDatabase database;
  private Path home;

  private Server(Path home, List<String> options) {
    this.options = options;
    this.home = home;
    this.database = PrivateDatabase.start(home, options.toArray(String[]::new));
  }

  /** The server that scenario classes take in turn. It ends with the JVM. */
  public static Server shared() {
    return SHARED.get().emptied();
  }

  public static Server start(String... options) {
    Stream<String> common =
        Stream.of(
            "--default-time-zone=+08:00",
            "--innodb-buffer-pool-size=512M",
            "--innodb-flush-log-at-trx-commit=2",
            "--sync-binlog=0");
    Server server =
        new Server(Scratch.folder("database"), Stream.concat(common, Stream.of(options)).toList());
    server.sql(ACCOUNTS.formatted(PASSWORD));
    return server.emptied();
  }

  /** One with GTIDs, which MariaDB always has. */
  public static Server withGtids() {
    return start("--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON");
  }

  /** A derived table whose column {@code n} runs from 1 to the count, up to a million. */
  public static String numbers(int count) {
    return "(SELECT 1 + a.d + 1000 * b.d AS n FROM util.thousand b, util.thousand a WHERE b.d <= %d AND a.d + 1000 * b.d < %d) numbers"
        .formatted(count / 1000, count);
  }

  /** How many rows the source account has read, on MariaDB. */
  public long rowsRead() {
    return accountFigure("ROWS_READ", "reader");
  }

  /** One of the counters of {@code USER_STATISTICS}, which start at the first call. */
  public long accountFigure(String counter, String user) {
    sql("SET GLOBAL userstat = 1");
    return Long.parseLong(
        value(
            "SELECT IFNULL(SUM(%s), 0) FROM information_schema.USER_STATISTICS WHERE USER = '%s'"
                .formatted(counter, user)));
  }

  public PrivateDatabase database() {
    return database;
  }

  @Override
  public Connection connect() {
    return database.connect();
  }

  public boolean isMariaDb() {
    return database.isMariaDb();
  }

  public boolean isMySql57() {
    return value("SELECT VERSION()").startsWith("5.7");
  }

  public void sql(String script) {
    database.execute(script);
  }

  /** Creates {@code raw.NAME(id, name, age)} with this many rows, a quarter of them under 10. */
  public void createUsers(String name, int count) {
    sql(
        "CREATE TABLE raw.%s (id INT PRIMARY KEY, name VARCHAR(20), age INT); INSERT INTO raw.%s SELECT n, CONCAT('p', n), n %% 40 FROM %s"
            .formatted(name, name, numbers(count)));
  }

  /** Waits until the second query gives exactly the rows that the first gives now, and stays so. */
  public void awaitEqual(String right, String actual) {
    awaitRows(rows(right), actual);
  }

  /** Waits for a table of {@link #createUsers} under the rule {@code age >= 10}. */
  public void awaitUsers(String name) {
    awaitEqual(
        "SELECT id, name, age FROM raw." + name + " WHERE age >= 10",
        "SELECT id, name, age FROM clean." + name);
  }

  /** Drops every binlog file but a new one. */
  public void purgeBinlogs() {
    sql("FLUSH BINARY LOGS");
    String newest =
        Splitter.on('|').splitToList(Iterables.getLast(rows("SHOW BINARY LOGS"))).get(0);
    Wait.until("the binlogs are purged")
        .until(
            () -> {
              sql("PURGE BINARY LOGS TO '" + newest + "'");
              return rows("SHOW BINARY LOGS").size() == 1;
            });
  }

  /** Follows another server's binlog from its present end. */
  public void replicateFromNowOn(Server primary) {
    List<String> end =
        Splitter.on('|').splitToList(Iterables.getLast(primary.rows("SHOW BINARY LOGS")));
    replicate(
        primary, "MASTER_LOG_FILE = '%s', MASTER_LOG_POS = %s".formatted(end.get(0), end.get(1)));
  }

  /**
   * Restarts this server, and gives it a replica, made from a copy but with a binlog of its own.
   */
  public Server standby() throws IOException {
    Path copy = Scratch.folder("standby");
    database.stop();
    database.copyTo(copy);
    database.start();
    String file = Splitter.on('|').splitToList(Iterables.getLast(rows("SHOW BINARY LOGS"))).get(0);
    Server standby =
        new Server(
            copy,
            Stream.concat(
                    options.stream(),
                    Stream.of(
                        "--log-slave-updates",
                        "--relay-log=relay",
                        "--server-id=" + SERVER_IDS.incrementAndGet()))
                .toList());
    String history = standby.gtids();
    standby.resetBinlogs();
    if (!history.isEmpty()) {
      standby.sql(
          "SET GLOBAL %s = '%s'"
              .formatted(isMariaDb() ? "gtid_slave_pos" : "gtid_purged", history));
    }
    standby.replicate(this, "MASTER_LOG_FILE = '%s', MASTER_LOG_POS = 4".formatted(file));
    return standby;
  }

  /** Waits until this replica has applied all that its primary has now. */
  public void catchUpWith(Server primary) {
    List<String> end =
        Splitter.on('|').splitToList(Iterables.getLast(primary.rows("SHOW BINARY LOGS")));
    Wait.until("the replica has caught up")
        .until(
            () ->
                value(
                        inItsWords("SELECT MASTER_POS_WAIT('%s', %s, 1) >= 0")
                            .formatted(end.get(0), end.get(1)))
                    .equals("1"));
  }

  /** Kills this server, and lets its standby take its address. This object is then that server. */
  public void failOverTo(Server standby) {
    Program.signal("KILL", List.of(database.pid()));
    close();
    standby.stopReplicating();
    standby.database.moveTo(database.port());
    home = standby.home;
    database = standby.database;
  }

  private String gtids() {
    return value(isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed");
  }

  public void stopReplicating() {
    sql(inItsWords("STOP SLAVE; RESET SLAVE ALL"));
  }

  private void replicate(Server primary, String from) {
    sql(
        inItsWords(
            "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'reader', MASTER_PASSWORD = '%s', %s%s; START SLAVE"
                .formatted(
                    primary.database.port(),
                    PASSWORD,
                    from,
                    hasNewWords() ? ", GET_MASTER_PUBLIC_KEY = 1" : "")));
  }

  /** MySQL 8 renamed the statements of replication. */
  public String inItsWords(String statement) {
    return hasNewWords()
        ? statement
            .replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
            .replace("MASTER_", "SOURCE_")
            .replace("SLAVE", "REPLICA")
        : statement;
  }

  private boolean hasNewWords() {
    return !isMariaDb() && !isMySql57();
  }

  public void resetBinlogs() {
    sql(
        !hasNewWords() || value("SELECT VERSION()").startsWith("8.0")
            ? "RESET MASTER"
            : "RESET BINARY LOGS AND GTIDS");
  }

  @Override
  public void close() {
    database.close();
    Scratch.delete(home);
  }

  private Server emptied() {
    for (String name :
        rows(
            "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME REGEXP '^(raw|clean|sluice)'")) {
      sql("SET foreign_key_checks = 0; DROP DATABASE " + TableName.quote(name));
    }
    sql("CREATE DATABASE raw; CREATE DATABASE clean");
    return this;
  }
}
