package dev.sluice.binlog.dump;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.parse.BinlogParser;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** A feed that reads and parses the binlog in this process. */
public final class DumpFeed extends ReadAheadFeed {
  /** Canal's driver waits without limit for some replies, so the opening is timed from outside. */
  private static final Duration OPENING = Duration.ofSeconds(30);

  private final SourceErrors errors;
  private final DumpConnection connection;

  private final CompletableFuture<Boolean> accepted = new CompletableFuture<>();

  private DumpFeed(Account source) {
    this.errors = new SourceErrors(source.toString());
    this.connection = new DumpConnection(source);
  }

  public static BinlogFeed open(Account source, ResumePoint from, Set<TableName> watched) {
    DumpFeed feed = new DumpFeed(source);
    startReading("binlog-reader", () -> feed.read(from, watched));
    try {
      Uninterruptibles.getUninterruptibly(feed.accepted, OPENING);
      return feed;
    } catch (ExecutionException | TimeoutException e) {
      feed.close();
      throw e.getCause() instanceof FeedException failure
          ? failure
          : feed.errors.explain(new SocketTimeoutException("no answer in time"));
    }
  }

  @Override
  protected void disconnect() {
    connection.close();
  }

  private void read(ResumePoint from, Set<TableName> watched) {
    try (connection) {
      connection.signIn();
      WatchedTables tables = new WatchedTables(watched, connection.foldsTableNames());
      BinlogParser parser = new BinlogParser(from, tables, queue::put);
      EventPackets packets = connection.dump(parser.dumpStart());
      while (!parser.opened()) {
        parser.accept(packets.next());
      }
      accepted.complete(true);
      while (!queue.ended()) {
        parser.accept(packets.next());
      }
    } catch (IOException | RuntimeException | Error e) {
      FeedException failure = errors.explain(e);
      queue.fail(failure);
      accepted.completeExceptionally(failure);
    }
  }
}
