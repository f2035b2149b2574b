package dev.sluice.database;

import com.google.common.net.HostAndPort;
import dev.sluice.core.pipeline.Account;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The part of a {@link Dialect} that opens, sets up and ends sessions. */
public interface Connector {
  /**
   * Signs in to one of an account's hosts.
   *
   * @throws Refusal if Sluice cannot work with that server
   */
  Connection connect(Account account, HostAndPort host) throws SQLException;

  /** The statements that undo whatever the server's settings may have done to a new session. */
  List<String> pinning();

  /** Those that then make values mean the same everywhere: UTC, and READ COMMITTED. */
  List<String> uniform(Session session);

  /** Those that start a transaction whose reads all see the present moment. */
  List<String> snapshot();

  /** The one that makes a statement fail after it has waited about this long for a lock. */
  String lockTimeout(Session session, int seconds);

  /** The one that makes the server end a session that has been silent for this long. */
  String idleTimeout(int seconds);

  /** The fetch size of a query whose result may be large. */
  int fetchSize();

  /** Runs statements inside a transaction, which goes on if one of them fails. */
  void attempt(Session session, Runnable statements);

  /**
   * Rolls back, and never waits, whichever thread calls it.
   *
   * @param streaming whether a result is being read
   */
  void close(Connection connection, boolean streaming) throws SQLException;
}
