package dev.sluice.database.source;

import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a source that is a replica follows its primary.
 *
 * @param stopped whether any of its threads does not run
 * @param secondsBehind its own measure of its delay, or 0
 * @param measured false if the account may not ask for that
 */
public record ReplicaState(boolean stopped, long secondsBehind, boolean measured) {
  /** Empty for a server that is no replica. */
  public static Optional<ReplicaState> read(Session session) {
    try {
      return session.list(Sql.of(statement(session)), ReplicaState::ofChannel).stream()
          .reduce(
              (one, other) ->
                  new ReplicaState(
                      one.stopped || other.stopped,
                      Math.max(one.secondsBehind, other.secondsBehind),
                      true));
    } catch (DatabaseException e) {
      if (!e.missingOrDenied()) {
        throw e;
      }
      return session.isMariaDb() ? fromCounters(session) : Optional.empty();
    }
  }

  private static String statement(Session session) {
    if (session.isMariaDb()) {
      return "SHOW ALL SLAVES STATUS";
    }
    return session.version().isMySqlBefore(80022) ? "SHOW SLAVE STATUS" : "SHOW REPLICA STATUS";
  }

  private static ReplicaState ofChannel(ResultSet row) throws SQLException {
    boolean stopped = false;
    long behind = 0;
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      String name = row.getMetaData().getColumnLabel(i);
      if (name.matches("(Slave|Replica)_(IO|SQL)_Running")) {
        stopped |= !"Yes".equals(row.getString(i));
      } else if (name.startsWith("Seconds_Behind_")) {
        behind = row.getLong(i);
      }
    }
    return new ReplicaState(stopped, behind, true);
  }

  /** A promoted server keeps its heartbeat period, so only a read-only one counts as stopped. */
  private static Optional<ReplicaState> fromCounters(Session session) {
    Map<String, String> status = new HashMap<>();
    session
        .query(
            "SHOW GLOBAL STATUS WHERE Variable_name IN ('Slave_running', 'Slave_heartbeat_period')")
        .forEach(row -> status.put(String.valueOf(row.get(0)), String.valueOf(row.get(1))));
    boolean running = "ON".equals(status.get("Slave_running"));
    boolean configured = !status.getOrDefault("Slave_heartbeat_period", "0").matches("[0.]+");
    return running
            || (configured
                && !Set.of("0", "OFF")
                    .contains(session.first("SELECT @@global.read_only").orElseThrow()))
        ? Optional.of(new ReplicaState(!running, 0, false))
        : Optional.empty();
  }
}
