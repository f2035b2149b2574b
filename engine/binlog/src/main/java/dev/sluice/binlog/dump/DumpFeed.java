package dev.sluice.binlog.dump;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.parse.BinlogParser;
import dev.sluice.binlog.parse.GtidCursor;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.database.source.Gtids;
import dev.sluice.database.source.Visibility;
import java.io.IOException;
import java.util.Set;

/** A feed that reads and parses the binlog in this process. */
public final class DumpFeed extends ReadAheadFeed {
  private final DumpConnection connection;

  private DumpFeed(DumpConnection connection) {
    this.connection = connection;
  }

  /**
   * Connects.
   *
   * @throws FeedException unless the source has agreed to send the binlog from that point
   */
  public static BinlogFeed open(Account source, ResumePoint from, Set<TableName> watched) {
    SourceErrors errors = new SourceErrors(source);
    DumpFeed feed = null;
    try {
      feed = new DumpFeed(new DumpConnection(source));
      feed.start(from, watched, errors);
      return feed;
    } catch (IOException | RuntimeException | InterruptedException e) {
      if (feed != null) {
        feed.close();
      }
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw errors.explain(e);
    }
  }

  @Override
  protected void disconnect() {
    connection.close();
  }

  private void start(ResumePoint from, Set<TableName> watched, SourceErrors errors)
      throws IOException, InterruptedException {
    Session session = connection.session();
    boolean foldsNames =
        !session.first("SELECT @@lower_case_table_names").orElseThrow().equals("0");
    BinlogParser parser =
        new BinlogParser(
            from, gtidsFrom(from, session), new WatchedTables(watched, foldsNames), queue::put);
    EventPackets packets = connection.dump(parser.dumpStart());
    while (!parser.opened()) {
      parser.accept(packets.next());
    }
    startReading(
        "binlog-reader",
        () -> {
          try (connection) {
            while (!queue.ended()) {
              parser.accept(packets.next());
            }
          } catch (IOException | RuntimeException | Error e) {
            queue.fail(errors.explain(e));
          }
        });
  }

  /** If the resume point has no GTID set, GTIDs are tracked from the binlog's current end on. */
  private static GtidCursor gtidsFrom(ResumePoint from, Session session)
      throws InterruptedException {
    if (from.gtids() != null) {
      return GtidCursor.at(from.gtids(), session.isMariaDb());
    }
    try {
      Gtids gtids = new Gtids(session);
      if (gtids.applied().isEmpty()) {
        return GtidCursor.unknown();
      }
      // A transaction joins gtid_executed only once it has committed.
      if (!session.isMariaDb() && !new Visibility(session).commitsEndSoon()) {
        return GtidCursor.unknown();
      }
      String applied = gtids.now();
      return GtidCursor.before(BinlogStatus.read(session).end(), applied, session.isMariaDb());
    } catch (DatabaseException e) {
      if (!e.missingOrDenied()) {
        throw e;
      }
      return GtidCursor.unknown();
    }
  }
}
