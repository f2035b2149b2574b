package dev.sluice.binlog;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The one database that this module's tests share. */
public final class Source implements AutoCloseable {
  public static final TableName T = new TableName("raw", "t");
  public static final String READER_PASSWORD = "r3ad#${er}";

  /** Gives a test the source, with empty databases {@code raw} and {@code clean}. */
  public static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Source.class;
    }

    @Override
    public Source resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Source source =
          context
              .getRoot()
              .getStore(Namespace.GLOBAL)
              .getOrComputeIfAbsent(Source.class, key -> new Source(), Source.class);
      source.run(
          "DROP DATABASE IF EXISTS raw; DROP DATABASE IF EXISTS clean;"
              + " CREATE DATABASE raw; CREATE DATABASE clean");
      return source;
    }
  }

  private final Path home;
  private final PrivateDatabase database;
  private Session session;

  private Source() {
    try {
      home = Files.createTempDirectory("sluice-binlog");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    database =
        PrivateDatabase.start(
            home,
            "--innodb-flush-log-at-trx-commit=0",
            "--sync-binlog=0",
            "--lock-wait-timeout=30",
            "--log-bin-trust-function-creators",
            "--default-time-zone=-08:00");
    run(
        """
        CREATE USER sluice_reader@'127.0.0.1' IDENTIFIED BY '%s';
        GRANT SELECT, SHOW VIEW, REPLICATION SLAVE, REPLICATION CLIENT ON *.*
          TO sluice_reader@'127.0.0.1';
        CREATE USER ungranted@'127.0.0.1' IDENTIFIED BY 'x';
        """
            .formatted(READER_PASSWORD));
    session = newSession();
  }

  public Account account(String user, String password) {
    return Account.of(database.url(), user, password);
  }

  public Account reader() {
    return account("sluice_reader", READER_PASSWORD);
  }

  public boolean isMariaDb() {
    return database.isMariaDb();
  }

  public void run(String script) {
    database.execute(script);
  }

  /** A connection that stays open across other statements. */
  public Session newSession() {
    return Session.open(account("root", database.rootPassword()));
  }

  public String variable(String name) {
    return session.first("SELECT @@global." + name).orElseThrow();
  }

  /** Runs an action while the server is down. */
  public void whileStopped(Runnable action) {
    session.close();
    database.stop();
    try {
      action.run();
    } finally {
      database.start();
      session = newSession();
    }
  }

  /** Runs an action while the server is suspended, with its connections open. */
  public void whileFrozen(Runnable action) throws IOException, InterruptedException {
    signal("STOP");
    try {
      action.run();
    } finally {
      signal("CONT");
    }
  }

  private void signal(String name) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + database.pid()).start().waitFor();
  }

  /** The end of the binlog. */
  public ResumePoint now() {
    List<String> status =
        session.query(usesNewWords() ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS").get(0);
    return new ResumePoint(new BinlogPosition(status.get(0), Long.parseLong(status.get(1))), "");
  }

  /** Where a file's last change ends. MariaDB may add a checkpoint after it at any moment. */
  public long endOfChanges(BinlogPosition from) {
    return session
        .query("SHOW BINLOG EVENTS IN '%s' FROM %d".formatted(from.file(), from.offset()))
        .stream()
        .filter(event -> !event.get(2).equals("Binlog_checkpoint"))
        .mapToLong(event -> Long.parseLong(event.get(4)))
        .max()
        .orElseThrow();
  }

  public List<String> binlogFiles() {
    return session.query("SHOW BINARY LOGS").stream().map(row -> row.get(0)).toList();
  }

  public TableSchema schema(TableName table) {
    return new Catalog(session).table(table).orElseThrow();
  }

  /** The table as the first copy reads it. */
  public List<Object[]> select(TableSchema schema) {
    ColumnReader reader = ColumnReader.of(schema.columns());
    return session.list(
        Sql.of("SELECT " + reader.selectList() + " FROM " + schema.name().sql() + " ORDER BY 1"),
        reader::read);
  }

  private boolean usesNewWords() {
    return !isMariaDb() && !session.version().isMySqlBefore(80200);
  }

  @Override
  public void close() throws IOException {
    session.close();
    database.close();
    MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
