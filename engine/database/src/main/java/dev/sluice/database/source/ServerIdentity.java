package dev.sluice.database.source;

import dev.sluice.database.Session;

/** Tells one server from another, whatever address each is reached by. */
public final class ServerIdentity {
  private ServerIdentity() {}

  public static String of(Session session) {
    return session.server().identity();
  }

  /** The id that the server writes into its binlog files. */
  public static String serverId(Session session) {
    return session.first("SELECT @@server_id").orElseThrow();
  }
}
