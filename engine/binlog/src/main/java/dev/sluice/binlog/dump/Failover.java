package dev.sluice.binlog.dump;

import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.parse.TransactionFinder;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.database.source.Gtids;
import dev.sluice.database.source.ServerIdentity;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, by GTIDs, where to go on in the binlog of another server with the same history. */
public final class Failover {
  private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

  private Failover() {}

  /**
   * The position of the first unread transaction. Empty if the server is the same one (its GTIDs
   * restart after a reset), lacks a published transaction, or has purged an unread one.
   *
   * @param published the sets of transactions whose rows the target may have
   */
  public static Optional<ResumePoint> find(
      Account source, ResumePoint last, List<String> published) {
    String passed = last.gtids();
    if (passed == null) {
      return Optional.empty();
    }
    try (Session session = Session.open(source);
        DumpConnection connection = new DumpConnection(source)) {
      Gtids gtids = new Gtids(session);
      if (!last.isOfAnotherServerThan(ServerIdentity.serverId(session))
          || gtids.applied().isEmpty()
          || session.isMariaDb() == passed.contains(":")
          || !published.stream().allMatch(gtids::hasApplied)) {
        return Optional.empty();
      }
      // The new server may lack the last transactions on other tables, such as the target.
      String read = gtids.sharedWith(passed).orElse(null);
      if (read == null) {
        return Optional.empty();
      }
      BinlogPosition end = BinlogStatus.read(session).end();
      boolean allRead =
          session.isMariaDb()
              || session
                  .first("SELECT GTID_SUBSET(@@global.gtid_executed, ?)", read)
                  .equals(Optional.of("1"));
      // A dump also ends when the server shuts down.
      BinlogPosition place =
          firstTransaction(connection.dumpAllBut(read))
              .or(() -> Optional.of(end).filter(any -> allRead))
              .orElseThrow(
                  () -> new EOFException("the binlog ended before its unread transactions"));
      // MySQL's GTID sets reveal a transaction that is sent again. MariaDB's GTIDs do not, so there
      // every transaction already read must come before this position.
      return !session.isMariaDb() || gtids.endAt(read, place)
          ? Optional.of(new ResumePoint(place, ServerIdentity.serverId(session) + "-", read))
          : Optional.empty();
    } catch (IOException e) {
      FeedException failure = new SourceErrors(source).explain(e);
      if (failure.kind() != FeedException.Kind.HISTORY_LOST) {
        throw failure;
      }
      LOG.debug("The new server cannot go on by GTID", e);
      return Optional.empty();
    }
  }

  private static Optional<BinlogPosition> firstTransaction(EventPackets packets)
      throws IOException {
    TransactionFinder finder = new TransactionFinder();
    try {
      Optional<BinlogPosition> found = Optional.empty();
      while (found.isEmpty()) {
        found = finder.startOf(packets.next());
      }
      return found;
    } catch (EventPackets.End e) {
      return Optional.empty();
    }
  }
}
