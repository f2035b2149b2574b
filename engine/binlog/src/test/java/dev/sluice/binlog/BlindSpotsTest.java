package dev.sluice.binlog;

import static dev.sluice.binlog.Source.T;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.binlog.BinlogEvent.Rows;
import dev.sluice.binlog.BinlogEvent.XaCommitted;
import dev.sluice.binlog.dump.DumpFeed;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Changes that leave no row events, or row events that do not stand. */
@ExtendWith(Source.Shared.class)
final class BlindSpotsTest {
  private static final String PREPARE =
      "XA START 'x'; INSERT INTO raw.t VALUES (1, 'xa'); XA END 'x'; XA PREPARE 'x';";
  private static final String COMMITTED = "xa X'78',X'',1";

  private final Source source;

  BlindSpotsTest(Source source) {
    this.source = source;
    source.run(
        "CREATE TABLE raw.t (id INT PRIMARY KEY, v LONGTEXT); CREATE TABLE raw.other LIKE raw.t");
  }

  @Test
  void eachDefinitionThatNamesTheTableRaisesADoubt() {
    assertThat(
            lines(
                """
                ALTER TABLE raw.t ADD c INT COMMENT 'commit';
                CREATE INDEX i ON raw.t (c);
                ALTER TABLE raw.t PARTITION BY HASH (id) PARTITIONS 2;
                USE raw; ALTER TABLE t TRUNCATE PARTITION p0;
                RENAME TABLE other TO old, t TO other, old TO t;
                DROP TABLE other, t;
                DROP DATABASE raw
                """))
        .hasSize(7)
        .containsOnly("columns? raw.t");
  }

  @Test
  void unrelatedStatementsRaiseNone() {
    assertThat(
            lines(
                """
                CREATE TABLE clean.t (id INT COMMENT 'raw.t'); USE clean; ALTER TABLE t ADD c INT;
                CREATE TABLE clean.copy LIKE clean.t; ANALYZE TABLE raw.t; FLUSH TABLES;
                CREATE USER passing; GRANT SELECT ON raw.t TO passing; DROP USER passing;
                CREATE VIEW raw.w AS SELECT * FROM raw.t; DROP DATABASE clean;
                BEGIN; INSERT INTO raw.other VALUES (1, ''); SAVEPOINT s; COMMIT
                """))
        .isEmpty();
  }

  @Test
  void theSessionsQuotingIsRespected() {
    assertThat(
            lines(
                """
                SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
                RENAME TABLE "raw"."t" TO raw.a;
                ALTER TABLE raw.a COMMENT '\\', RENAME TO "raw"."t"
                """))
        .containsExactly("columns? raw.t", "columns? raw.t");
  }

  @Test
  void aNameInTheClientsCharacterSetIsRecognised() {
    // The driver sends the UTF-8 of one letter, which the server reads as these two.
    TableName table = new TableName("raw", "Ã©");
    ResumePoint from = source.now();
    source.run("SET NAMES latin1; CREATE TABLE raw.`é` (id INT); DROP TABLE raw.`é`");
    try (BinlogFeed feed = DumpFeed.open(source.reader(), from, Set.of(table))) {
      assertThat(Recording.toEnd(source, feed).lines())
          .containsExactly("columns? " + table, "columns? " + table);
    }
  }

  @Test
  void aStatementLoggedWriteToAnyTableRaisesADoubt() {
    source.run(
        """
        CREATE FUNCTION raw.f() RETURNS INT DETERMINISTIC
          BEGIN INSERT INTO raw.t VALUES (9, ''); RETURN 1; END
        """);
    assertThat(
            lines(
                """
                SET binlog_format = STATEMENT, @v = 'v';
                REPLACE INTO raw.other VALUES (1, CONCAT(@v, RAND())); SELECT raw.f();
                BEGIN; UPDATE raw.other SET v = ''; DELETE FROM raw.other; COMMIT
                """))
        .containsExactly("written raw.other", "rows? raw.t", "written raw.other");
  }

  @Test
  void aStatementLoggedLoadRaisesADoubt() throws IOException {
    assumeTrue(source.isMariaDb(), "MySQL reads no file by default");
    Path file = Files.writeString(Path.of(source.variable("datadir"), "rows.tsv"), "1\tx\n");
    assertThat(
            lines(
                "SET binlog_format = STATEMENT; LOAD DATA INFILE '" + file + "' INTO TABLE raw.t"))
        .containsExactly("rows? raw.t");
  }

  @Test
  void rowsUndoneBesideAMyIsamWriteRaiseADoubt() {
    assumeTrue(source.isMariaDb(), "MySQL leaves such rows out of its binlog");
    source.run("ALTER TABLE raw.other ENGINE = MyISAM");
    assertThat(
            lines(
                """
                BEGIN; INSERT INTO raw.t VALUES (1, 'kept'); SAVEPOINT s;
                INSERT INTO raw.t VALUES (2, 'undone'); INSERT INTO raw.other VALUES (1, '');
                ROLLBACK TO s; COMMIT
                """))
        .containsExactly("+[1, kept]", "+[2, undone]", "rows? raw.t");
  }

  @Test
  void xaRowsTakeEffectAtTheirCommit() {
    ResumePoint from = source.now();
    commitAfter("INSERT INTO raw.t VALUES (2, 'between')");
    Recording recording = readFrom(from);

    assertThat(recording.lines()).containsExactly("+[2, between]", COMMITTED, "+[1, xa]");
    BinlogPosition commit = recording.only(XaCommitted.class).get(0).at();
    assertThat(commit).isGreaterThan(recording.only(Rows.class).get(0).at());
    assertThat(recording.only(Rows.class).get(1).at()).isEqualTo(commit);
  }

  @Test
  void xaRowsThatRollBackNeverCome() {
    assertThat(lines(PREPARE + "XA ROLLBACK 'x'")).isEmpty();
  }

  @Test
  void aOnePhaseCommitComesAtOnce() {
    assertThat(lines(PREPARE.replace("XA PREPARE 'x'", "XA COMMIT 'x' ONE PHASE")))
        .endsWith("+[1, xa]")
        .doesNotContain("rows? raw.t");
  }

  @Test
  void anXaCommitWhosePrepareWasNotSeenRaisesADoubt() {
    ResumePoint prepared = commitAfter("INSERT INTO raw.other VALUES (1, '')");
    assertThat(readFrom(prepared).lines()).containsExactly(COMMITTED, "rows? raw.t");
  }

  @Test
  void anXaTransactionTooLargeToHoldRaisesADoubt() {
    assertThat(lines(PREPARE.replace("'xa'", "REPEAT('x', 34000000)") + "XA COMMIT 'x'"))
        .containsExactly(COMMITTED, "rows? raw.t");
  }

  @Test
  void mariaDbsCompressedEventsAreRead() {
    assumeTrue(source.isMariaDb());
    String text = "x".repeat(150);
    assertThat(
            lines(
                """
                SET GLOBAL log_bin_compress = 1, GLOBAL log_bin_compress_min_len = 10;
                INSERT INTO raw.t VALUES (1, '%1$s'); UPDATE raw.t SET id = 2; DELETE FROM raw.t;
                ALTER TABLE raw.t COMMENT '%1$s'; ALTER TABLE raw.other COMMENT '%1$s';
                SET GLOBAL log_bin_compress = 0
                """
                    .formatted(text)))
        .map(line -> line.replace(text, "x"))
        .containsExactly("+[1, x]", "-[1, x]+[2, x]", "-[2, x]", "columns? raw.t");
  }

  @Test
  void mySqlsCompressedTransactionsAreRead() {
    assumeFalse(source.isMariaDb());
    assertThat(
            lines(
                "SET binlog_transaction_compression = ON;"
                    + PREPARE
                    + """
                    XA COMMIT 'x';
                    BEGIN; INSERT INTO raw.other VALUES (1, REPEAT('x', 900000));
                    INSERT INTO raw.t VALUES (2, 'a'); DELETE FROM raw.t WHERE id = 1; COMMIT
                    """))
        .containsExactly(COMMITTED, "+[1, xa]", "+[2, a]", "-[1, xa]");
  }

  @Test
  void aBinlogWithoutChecksumsIsRead() {
    assertThat(
            lines(
                """
                SET GLOBAL binlog_checksum = NONE; INSERT INTO raw.t VALUES (1, 'a');
                SET GLOBAL binlog_checksum = CRC32; INSERT INTO raw.t VALUES (2, 'b')
                """))
        .containsExactly("+[1, a]", "+[2, b]");
  }

  @Test
  void aDamagedEventRaisesADoubtAndTheFeedGoesOn() throws IOException {
    source.run("FLUSH BINARY LOGS");
    ResumePoint from = source.now();
    String uncompressed = source.isMariaDb() ? "" : "SET binlog_transaction_compression = OFF;";
    source.run(uncompressed + "INSERT INTO raw.t VALUES (1, 'victim')");
    Path file = Path.of(source.variable("datadir"), from.position().file());
    try (RandomAccessFile binlog = new RandomAccessFile(file.toFile(), "rw")) {
      binlog.seek(Files.readString(file, ISO_8859_1).lastIndexOf("victim"));
      binlog.write('V');
    }
    assertThat(record(from, "INSERT INTO raw.t VALUES (2, 'next')").lines())
        .containsExactly("rows? raw.t", "+[2, next]");
  }

  @Test
  void noBoundaryFallsInsideATransaction() {
    Recording recording =
        record(
            source.now(),
            "BEGIN; INSERT INTO raw.t VALUES (1, ''); SAVEPOINT s; DELETE FROM raw.t; COMMIT");
    List<BinlogEvent> events = recording.events();
    List<Rows> rows = recording.only(Rows.class);
    assertThat(events.subList(events.indexOf(rows.get(0)), events.indexOf(rows.get(1))))
        .noneMatch(Boundary.class::isInstance);
  }

  /** Runs a script while an XA transaction is prepared, and returns the place before it. */
  private ResumePoint commitAfter(String script) {
    try (Session xa = source.newSession()) {
      Splitter.on(';').omitEmptyStrings().split(PREPARE).forEach(xa::execute);
      ResumePoint prepared = source.now();
      source.run(script);
      xa.execute("XA COMMIT 'x'");
      return prepared;
    }
  }

  private List<String> lines(String script) {
    return record(source.now(), script).lines();
  }

  private Recording record(ResumePoint from, String script) {
    source.run(script);
    return readFrom(from);
  }

  private Recording readFrom(ResumePoint from) {
    try (BinlogFeed feed = DumpFeed.open(source.reader(), from, Set.of(T))) {
      return Recording.toEnd(source, feed);
    }
  }
}
