package dev.sluice.database.source;

import dev.sluice.database.Session;

/** What a server takes from other servers. */
public record Replication(Session session) {
  public boolean logsWhatItApplies() {
    return "1".equals(session.first("SELECT @@global.log_slave_updates").orElseThrow());
  }

  public boolean isGalera() {
    return session.query("SHOW GLOBAL VARIABLES LIKE 'wsrep_on'").stream()
        .anyMatch(row -> "ON".equals(row.get(1)));
  }

  public boolean isReplica() {
    if (session.isMariaDb()) {
      return !"0".equals(session.query("SHOW GLOBAL STATUS LIKE 'Slaves_running'").get(0).get(1));
    }
    return ReplicaState.read(session).isPresent();
  }

  /** Changes whenever the server has applied something that it did not log, as far as it tells. */
  public String unloggedProgress() {
    return session.isMariaDb() && !logsWhatItApplies()
        ? session.first("SELECT @@global.gtid_slave_pos").orElse("")
        : "";
  }
}
