package dev.sluice.database.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits until a SELECT sees what the binlog has already shown. A transaction reaches the binlog
 * before it commits, so without the wait a row read from the table could be older than a change
 * that was published before it. No way of waiting here takes a lock.
 */
public final class Visibility {
  /**
   * The server's own threads keep the state of their last commit for ever, so they are left out.
   */
  private static final String COMMITTING =
      """
      SELECT CONCAT(t.THREAD_ID, '/', IFNULL(x.EVENT_ID, 0))
      FROM performance_schema.threads t
      LEFT JOIN performance_schema.events_transactions_current x USING (THREAD_ID)
      WHERE t.TYPE = 'FOREGROUND' AND t.PROCESSLIST_COMMAND NOT IN ('Daemon', 'Sleep')
        AND (t.PROCESSLIST_STATE = 'waiting for handler commit'
          OR t.PROCESSLIST_STATE LIKE 'Waiting for semi-sync ACK%')
      """;

  /**
   * MySQL 5.7 has no state for a commit. A statement commits in one of these, each of which
   * otherwise lasts only a moment.
   */
  private static final String COMMITTING_ON_5_7 =
      """
      SELECT CONCAT(t.THREAD_ID, '/', IFNULL(MAX(s.EVENT_ID), 0))
      FROM performance_schema.threads t
      LEFT JOIN performance_schema.events_statements_current s USING (THREAD_ID)
      WHERE t.TYPE = 'FOREGROUND' AND t.PROCESSLIST_COMMAND NOT IN ('Daemon', 'Sleep')
        AND t.PROCESSLIST_COMMAND NOT LIKE 'Binlog Dump%' AND t.PROCESSLIST_ID <> CONNECTION_ID()
        AND (t.PROCESSLIST_STATE IN ('starting', 'checking permissions', 'Opening tables', 'init', 'end', 'query end', 'closing tables')
          OR t.PROCESSLIST_STATE LIKE 'Waiting for semi-sync ACK%')
      GROUP BY t.THREAD_ID
      """;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** An id can be used again at once, so a prepared transaction of that name may be a new one. */
  private static final Duration XA_PATIENCE = Duration.ofSeconds(1);

  private final Session session;
  private final boolean gtids;

  /** A replica's applier owns its GTID for its whole transaction, so its state says more. */
  private final Supplier<Boolean> asksOwnedGtids;

  public Visibility(Session session) {
    this.session = session;
    this.gtids =
        !session.isMariaDb() && session.first("SELECT @@gtid_mode").orElseThrow().startsWith("ON");
    this.asksOwnedGtids =
        Suppliers.memoize(
            () -> gtids && (isOld() || !new Replication(session).isReplica() || !tellsStates()));
  }

  /** Whether this server tells when its commits are visible. */
  public boolean available() {
    // The states of an applier of 5.7 do not tell when it commits.
    return session.isMariaDb()
        || gtids
        || (tellsStates() && !(isOld() && new Replication(session).isReplica()));
  }

  private boolean isOld() {
    return session.version().isMySqlBefore(80000);
  }

  private String statesQuery() {
    return isOld() ? COMMITTING_ON_5_7 : COMMITTING;
  }

  private boolean tellsStates() {
    try {
      session.query(statesQuery());
      return session.first("SELECT @@performance_schema").orElseThrow().equals("1");
    } catch (DatabaseException e) {
      if (e.missingOrDenied()) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Waits for a position that the binlog has reached.
   *
   * @param shownGtids the transactions up to there, if they are known
   * @param committedXids XA transactions whose commits lie before it, as the binlog spells them
   */
  public void await(BinlogPosition position, @Nullable String shownGtids, Set<String> committedXids)
      throws InterruptedException {
    boolean visible;
    if (session.isMariaDb()) {
      visible = poll(PATIENCE, () -> snapshotPosition().reached(position));
      // MariaDB moves that position before the engine commits a prepared XA transaction.
      poll(
          XA_PATIENCE,
          () -> committedXids.isEmpty() || Collections.disjoint(preparedXids(), committedXids));
    } else if (gtids && shownGtids != null) {
      visible = poll(PATIENCE, () -> new Gtids(session).hasApplied(shownGtids));
    } else {
      visible = commitsEndIn(PATIENCE);
    }
    if (!visible) {
      throw new IllegalStateException(
          "The source has logged "
              + position
              + " but not committed it. Check its semi-synchronous replicas.");
    }
  }

  /** On MySQL: waits a little for the commits that are under way, and says whether they ended. */
  public boolean commitsEndSoon() throws InterruptedException {
    return commitsEndIn(Duration.ofSeconds(3));
  }

  /** Whatever is in the binlog and not yet visible is being committed at this moment. */
  private boolean commitsEndIn(Duration patience) throws InterruptedException {
    Set<String> waiting = committing();
    return poll(
        patience,
        () -> {
          if (!waiting.isEmpty()) {
            waiting.retainAll(committing());
          }
          return waiting.isEmpty();
        });
  }

  /**
   * The part of the binlog in which a read's moment lies. The read sees every change up to the one
   * end, and none after the other.
   */
  public record Window(BinlogPosition seen, BinlogPosition unseen) {}

  /** The binlog's end, once a read sees all of it. */
  public BinlogPosition visibleEnd() throws InterruptedException {
    BinlogPosition end = BinlogStatus.read(session).end();
    await(end, null, Set.of());
    return end;
  }

  /** Starts a snapshot, which the caller must end. Only MariaDB tells its exact place. */
  public Window beginSnapshot() throws InterruptedException {
    BinlogPosition seen = visibleEnd();
    session.beginSnapshot();
    if (!session.isMariaDb()) {
      return new Window(seen, BinlogStatus.read(session).end());
    }
    BinlogPosition exact = snapshotPosition();
    return new Window(exact, exact);
  }

  private BinlogPosition snapshotPosition() {
    Map<String, String> status = new HashMap<>();
    for (List<@Nullable String> row : session.query("SHOW STATUS LIKE 'binlog_snapshot_%'")) {
      status.put(requireNonNull(row.get(0)).toLowerCase(Locale.ROOT), requireNonNull(row.get(1)));
    }
    return new BinlogPosition(
        requireNonNull(status.get("binlog_snapshot_file")),
        Long.parseLong(requireNonNull(status.get("binlog_snapshot_position"))));
  }

  private List<String> preparedXids() {
    return session.list(
        Sql.of("XA RECOVER"),
        row -> {
          byte[] data = row.getBytes(4);
          HexFormat hex = HexFormat.of();
          return "X'%s',X'%s',%d"
              .formatted(
                  hex.formatHex(data, 0, row.getInt(2)),
                  hex.formatHex(data, row.getInt(2), data.length),
                  row.getLong(1));
        });
  }

  private Set<String> committing() {
    if (asksOwnedGtids.get()) {
      String owned = session.first("SELECT @@global.gtid_owned").orElse("");
      return new HashSet<>(
          Splitter.onPattern("[:,]")
              .trimResults()
              .omitEmptyStrings()
              .splitToStream(owned)
              .filter(part -> part.contains("#"))
              .toList());
    }
    return new HashSet<>(session.list(Sql.of(statesQuery()), row -> row.getString(1)));
  }

  private static boolean poll(Duration patience, BooleanSupplier done) throws InterruptedException {
    long start = System.nanoTime();
    for (long pause = 1; !done.getAsBoolean(); pause = Math.min(2 * pause, 100)) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Thread.sleep(pause);
    }
    return true;
  }
}
