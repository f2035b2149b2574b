package dev.sluice.binlog;

import static dev.sluice.binlog.FeedException.Kind.HISTORY_LOST;
import static dev.sluice.binlog.FeedException.Kind.REFUSED;
import static dev.sluice.binlog.FeedException.Kind.UNAVAILABLE;
import static dev.sluice.binlog.Source.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** What holds for Sluice's parser, in process and behind a server alike. */
@ExtendWith(Source.Shared.class)
@Timeout(240)
public abstract class ExactFeedContract {
  protected final Source source;

  protected ExactFeedContract(Source source) {
    this.source = source;
    source.run("CREATE TABLE raw.t (id INT PRIMARY KEY, n INT); CREATE TABLE clean.t LIKE raw.t");
  }

  protected abstract BinlogFeed open(Account account, ResumePoint from, Set<TableName> watched);

  @Test
  void opensWithABoundaryAtItsStart() throws InterruptedException {
    ResumePoint from = source.now();
    try (BinlogFeed feed = open(from)) {
      assertThat(feed.reportsEverything()).isTrue();
      ResumePoint first = ((Boundary) feed.poll(Duration.ofSeconds(30)).get(0)).point();
      assertThat(first.position().reached(from.position())).isTrue();
      assertThat(first.fileIdentity()).isNotEmpty();
    }
  }

  @Test
  void reportsRowsAndDoubtsOfWatchedTablesOnly() {
    try (BinlogFeed feed = open(source.now())) {
      source.run(
          """
          INSERT INTO raw.t VALUES (1, 1), (2, 2); INSERT INTO clean.t VALUES (1, 1);
          UPDATE raw.t SET n = 5 WHERE id = 1; DELETE FROM raw.t WHERE id = 2;
          TRUNCATE raw.t; TRUNCATE clean.t;
          XA START 'x'; INSERT INTO raw.t VALUES (3, 3); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
          SET binlog_format = STATEMENT; DELETE FROM raw.t
          """);
      assertThat(Recording.toEnd(source, feed).lines())
          .containsExactly(
              "+[1, 1]",
              "+[2, 2]",
              "-[1, 1]+[1, 5]",
              "-[2, 2]",
              "columns? raw.t",
              "xa X'78',X'',1",
              "+[3, 3]",
              "rows? raw.t");
    }
  }

  @Test
  void watchesTablesWithAwkwardNames() {
    TableName table = new TableName("raw", "订单, a.b-`c`(");
    source.run("CREATE TABLE " + table.sql() + " (id INT)");
    try (BinlogFeed feed = open(source.reader(), source.now(), Set.of(table))) {
      source.run("INSERT INTO %1$s VALUES (1); TRUNCATE %1$s".formatted(table.sql()));
      assertThat(Recording.toEnd(source, feed).lines())
          .containsExactly("+[1]", "columns? " + table);
    }
  }

  @Test
  void resumesAtEachBoundaryAcrossFiles() {
    ResumePoint at = source.now();
    for (int id = 1; id <= 3; id++) {
      try (BinlogFeed feed = open(at)) {
        source.run(
            "FLUSH BINARY LOGS; INSERT INTO raw.t VALUES (%d, 0); FLUSH BINARY LOGS".formatted(id));
        Recording recording = Recording.toEnd(source, feed);
        assertThat(recording.lines()).containsExactly("+[" + id + ", 0]");
        at = recording.end();
      }
    }
  }

  @Test
  void twoFeedsEachGetEverything() {
    ResumePoint from = source.now();
    try (BinlogFeed first = open(from);
        BinlogFeed second = open(from)) {
      source.run("INSERT INTO raw.t VALUES (1, 1)");
      assertThat(Recording.toEnd(source, second).lines()).containsExactly("+[1, 1]");
      assertThat(Recording.toEnd(source, first).lines()).containsExactly("+[1, 1]");
    }
  }

  @Test
  void carriesARowLargerThanAPacket() {
    source.run("ALTER TABLE raw.t ADD body LONGBLOB");
    TableSchema schema = source.schema(T);
    try (BinlogFeed feed = open(source.now())) {
      source.run("INSERT INTO raw.t VALUES (1, 1, REPEAT(RANDOM_BYTES(1000), 35000)), (2, 2, 'x')");
      assertThat(Recording.toEnd(source, feed).images(schema, RowImages.Kind.INSERT, true))
          .containsExactlyElementsOf(source.select(schema));
    }
  }

  @Test
  void aWrongPasswordIsRefused() {
    assertFails(
        REFUSED, () -> open(source.account("sluice_reader", "s3cret"), source.now(), Set.of(T)));
  }

  @Test
  void aMissingGrantIsRefused() {
    assertFails(REFUSED, () -> open(source.account("ungranted", "x"), source.now(), Set.of(T)));
  }

  @Test
  void aPurgedFileIsLostHistory() {
    ResumePoint from = source.now();
    source.run("FLUSH BINARY LOGS");
    await()
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              source.run("PURGE BINARY LOGS TO '" + source.now().position().file() + "'");
              return !source.binlogFiles().contains(from.position().file());
            });
    assertFails(HISTORY_LOST, () -> open(from));
  }

  @Test
  void anOffsetPastTheEndIsLostHistory() {
    BinlogPosition beyond = new BinlogPosition(source.now().position().file(), 1L << 31);
    assertFails(HISTORY_LOST, () -> open(new ResumePoint(beyond, "")));
  }

  @Test
  void anotherFileOfTheSameNameIsLostHistory() {
    assertFails(HISTORY_LOST, () -> open(new ResumePoint(source.now().position(), "2-1700000000")));
  }

  @Test
  void anOutageIsAnErrorAndLosesNothing() {
    ResumePoint at;
    try (BinlogFeed feed = open(source.now())) {
      at = Recording.toEnd(source, feed).end();
      source.run("INSERT INTO raw.t VALUES (1, 1)");
      source.whileStopped(
          () -> {
            assertFails(UNAVAILABLE, () -> Recording.until(source, feed, point -> false));
            assertFails(UNAVAILABLE, () -> open(at));
          });
    }
    source.run("INSERT INTO raw.t VALUES (2, 2)");
    try (BinlogFeed feed = open(at)) {
      assertThat(Recording.toEnd(source, feed).lines()).containsExactly("+[1, 1]", "+[2, 2]");
    }
  }

  @Test
  void closingFreesAThreadThatPolls() {
    BinlogFeed feed = open(source.now());
    Recording.toEnd(source, feed);
    CompletableFuture<Void> closed = CompletableFuture.runAsync(feed::close);
    assertFails(UNAVAILABLE, () -> Recording.until(source, feed, point -> false));
    closed.join();
  }

  private BinlogFeed open(ResumePoint from) {
    return open(source.reader(), from, Set.of(T));
  }

  protected static void assertFails(FeedException.Kind kind, ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            FeedException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
        .hasMessageNotContaining("s3cret");
  }
}
