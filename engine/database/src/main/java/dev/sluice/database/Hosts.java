package dev.sluice.database;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.sluice.core.pipeline.Account;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Chooses among the hosts of a url: one that takes writes, or else the first that answers. The
 * choice holds for the whole process while it is good, so that its sessions see one server. The
 * driver's own failover would change servers under an open session.
 */
final class Hosts {
  /** While only read-only hosts answer, the others are tried this often. */
  private static final Duration RETRY = Duration.ofSeconds(10);

  private record Choice(HostAndPort host, Instant settledUntil) {}

  private static final Map<String, Choice> CHOSEN = new ConcurrentHashMap<>();

  private Hosts() {}

  static Session connect(Account account, Function<HostAndPort, Session> open) {
    List<HostAndPort> hosts = new ArrayList<>(account.hosts());
    if (hosts.size() == 1) {
      return open.apply(hosts.get(0));
    }
    Choice last = CHOSEN.get(account.toString());
    if (last != null) {
      hosts.remove(last.host);
      hosts.add(0, last.host);
    }
    HostAndPort readOnly = null;
    DatabaseException failure = null;
    for (HostAndPort host : hosts) {
      try {
        Session session = open.apply(host);
        if (last != null && host.equals(last.host) && Instant.now().isBefore(last.settledUntil)) {
          return session;
        }
        if (session.server().takesWrites()) {
          CHOSEN.put(account.toString(), new Choice(host, Instant.MIN));
          return session;
        }
        session.close();
        readOnly = readOnly == null ? host : readOnly;
      } catch (DatabaseException e) {
        // A refusal says more than a host that is down.
        failure = failure == null || failure.connectionLost() ? e : failure;
      }
    }
    if (readOnly == null) {
      throw requireNonNull(failure);
    }
    CHOSEN.put(account.toString(), new Choice(readOnly, Instant.now().plus(RETRY)));
    return open.apply(readOnly);
  }
}
