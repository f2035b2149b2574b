package dev.sluice.database.source;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a server tells of its transactions by their global ids. */
public record Gtids(Session session) {
  /** All that it has applied, or empty if it gives no ids that another server would share. */
  public Optional<String> applied() {
    if (session.isMariaDb()) {
      // Without wsrep_gtid_mode each Galera node numbers the same transactions in its own way.
      return new Replication(session).isGalera()
              && !"1".equals(session.first("SELECT @@wsrep_gtid_mode").orElse(""))
          ? Optional.empty()
          : Optional.of(now());
    }
    return session.first("SELECT @@gtid_mode").filter("ON"::equals).map(on -> now());
  }

  /** As {@link #applied}, in one query, for a server that is known to give such ids. */
  public String now() {
    return CharMatcher.whitespace()
        .removeFrom(
            session
                .first(
                    session.isMariaDb()
                        ? "SELECT @@global.gtid_binlog_pos"
                        : "SELECT @@global.gtid_executed")
                .orElse(""));
  }

  public boolean hasApplied(String gtids) {
    if (!session.isMariaDb()) {
      return session
          .first("SELECT GTID_SUBSET(?, @@global.gtid_executed)", gtids)
          .orElseThrow()
          .equals("1");
    }
    Map<String, Long> own =
        lastNumbers(session.first("SELECT @@global.gtid_binlog_state").orElse(""));
    // A replica that was made from a backup has no binlog of the servers before its primary.
    Map<String, Long> replicated = new HashMap<>();
    lastNumbers(session.first("SELECT @@global.gtid_slave_pos").orElse(""))
        .forEach((origin, number) -> replicated.put(domain(origin), number));
    return lastNumbers(gtids).entrySet().stream()
        .allMatch(
            wanted ->
                own.getOrDefault(
                        wanted.getKey(), replicated.getOrDefault(domain(wanted.getKey()), 0L))
                    >= wanted.getValue());
  }

  /** Those of these transactions that it has too. Empty if that cannot be told. */
  public Optional<String> sharedWith(String gtids) {
    if (!session.isMariaDb()) {
      return session
          .first("SELECT GTID_SUBTRACT(?, GTID_SUBTRACT(?, @@global.gtid_executed))", gtids, gtids)
          .map(CharMatcher.whitespace()::removeFrom);
    }
    Map<String, Long> own =
        lastNumbers(session.first("SELECT @@global.gtid_binlog_state").orElse(""));
    List<String> shared = new ArrayList<>();
    for (Map.Entry<String, Long> last : lastNumbers(gtids).entrySet()) {
      String gtid = last.getKey() + "-" + last.getValue();
      if (hasApplied(gtid)) {
        shared.add(gtid);
      } else if (own.containsKey(last.getKey())) {
        shared.add(last.getKey() + "-" + own.get(last.getKey()));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(String.join(",", shared));
  }

  /**
   * On MariaDB: whether these transactions all lie before a place, and no later one of their
   * domains does.
   */
  public boolean endAt(String gtids, BinlogPosition place) {
    String there =
        session.first("SELECT BINLOG_GTID_POS(?, ?)", place.file(), place.offset()).orElse("");
    return lastNumbers(there).entrySet().containsAll(lastNumbers(gtids).entrySet());
  }

  private static String domain(String origin) {
    return origin.substring(0, origin.indexOf('-'));
  }

  /** Takes MariaDB's list of DOMAIN-SERVER-NUMBER. */
  private static Map<String, Long> lastNumbers(String list) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(list)
        .collect(
            toMap(
                gtid -> gtid.substring(0, gtid.lastIndexOf('-')),
                gtid -> Long.parseUnsignedLong(gtid.substring(gtid.lastIndexOf('-') + 1))));
  }
}
