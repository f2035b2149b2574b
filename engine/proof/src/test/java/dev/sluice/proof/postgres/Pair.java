package dev.sluice.proof.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.write.LaneTarget;
import dev.sluice.database.write.ServerLaneTarget;
import dev.sluice.database.write.TableBatch;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.Planner;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Pace;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.sandbox.PrivateDatabase;
import dev.sluice.sandbox.PrivatePostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A source and a PostgreSQL target, with no Kafka or Storm between them. It plans, writes and
 * compares with the pipeline's own classes, as an account that owns only its two schemas.
 */
final class Pair {
  private static final Supplier<Pair> SHARED = Suppliers.memoize(Pair::new);

  final PrivateDatabase source;
  final PrivatePostgres target;
  final Path log;
  final Servers servers;
  private final Path folder;
  private final Session admin;
  final Account account;

  private Pair() {
    try {
      folder = Files.createTempDirectory(Path.of("target"), "pair");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    source =
        PrivateDatabase.start(
            folder.resolve("source"),
            "--default-time-zone=+08:00",
            "--innodb-flush-log-at-trx-commit=2",
            "--sync-binlog=0");
    source.execute(
        "CREATE DATABASE raw; CREATE TABLE raw.digits (d INT PRIMARY KEY); INSERT INTO raw.digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);"
            + "CREATE TABLE raw.numbers (n INT PRIMARY KEY) SELECT a.d + 10 * b.d + 100 * c.d AS n FROM raw.digits a, raw.digits b, raw.digits c");
    log = folder.resolve("postgres.log");
    target = PrivatePostgres.start(log, "fsync=off", "timezone=Asia/Kathmandu");
    Runtime.getRuntime().addShutdownHook(new Thread(target::close));
    target.execute(
        """
        CREATE ROLE writer LOGIN PASSWORD 'pw'; CREATE SCHEMA clean AUTHORIZATION writer; CREATE SCHEMA sluice AUTHORIZATION writer;
        ALTER ROLE writer SET standard_conforming_strings = off; ALTER ROLE writer SET bytea_output = escape;
        ALTER ROLE writer SET IntervalStyle = iso_8601; ALTER ROLE writer SET array_nulls = off;
        ALTER ROLE writer SET default_transaction_read_only = on; ALTER ROLE writer SET DateStyle = 'German'
        """);
    Pipeline any = pipeline("from: raw.t, to: clean.t");
    servers = Servers.connect(any);
    StoreSchema.create(servers.store().session());
    servers.store().checkpoints().begin("test", 0, 1);
    account = any.target();
    admin = Session.open(Account.of(target.url(), PrivatePostgres.ADMIN, target.adminPassword()));
  }

  /** The one pair of this JVM. */
  static Pair shared() {
    return SHARED.get();
  }

  Pipeline pipeline(String entry) {
    String yaml =
        """
        name: test
        source: {url: "%s", user: root, password: "%s"}
        target: {url: "%s", user: writer, password: pw}
        mask-key: key
        kafka: {bootstrap-servers: "127.0.0.1:9092"}
        tables: [{%s}]
        """
            .formatted(source.url(), source.rootPassword(), target.url(), entry);
    try {
      return PipelineFile.read(Files.writeString(folder.resolve("pipeline.yml"), yaml)).orRefuse();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Shapes the target of raw.TABLE, which is clean.TABLE. */
  @CanIgnoreReturnValue
  Cleaner prepare(String table, String rules) {
    Pipeline pipeline =
        TableNames.resolve(
            pipeline("from: raw.%1$s, to: clean.%1$s, %2$s".formatted(table, rules)), servers);
    return new Cleaner(
        new Planner(pipeline, servers.source(), servers.store()).prepare(pipeline.tables().get(0)),
        pipeline.maskKey());
  }

  /** Shapes a target, and writes every row of its source in one transaction. */
  @CanIgnoreReturnValue
  Cleaner copy(String table, String rules) {
    Cleaner cleaner = prepare(table, rules);
    List<Outcome> outcomes = new ArrayList<>();
    TableReader.ofSource(servers.source(), cleaner.plan())
        .scan(Long.MAX_VALUE, row -> outcomes.add(cleaner.clean(row)));
    write(cleaner.plan(), outcomes);
    return cleaner;
  }

  void write(Plan plan, List<Outcome> outcomes) {
    TableBatch batch = new TableBatch(plan);
    batch.add(outcomes);
    write(batch);
  }

  void write(TableBatch batch) {
    try (LaneTarget lane = new ServerLaneTarget(account, "test", 0)) {
      Mark checkpoint = lane.checkpoint();
      assertThat(lane.apply(checkpoint, checkpoint.next(), List.of(batch))).isTrue();
    }
  }

  /**
   * Each difference as its kind and its key. The chunks are small, so that ranges have many ends.
   */
  List<String> differences(Cleaner cleaner) throws InterruptedException {
    Plan plan = cleaner.plan();
    List<String> found = new ArrayList<>();
    Comparison.byChecksums(cleaner, plan.target(), servers)
        .scan(
            some ->
                Refusals.mark(some, plan, servers.store())
                    .forEach(
                        each -> found.add(each.kind() + " " + each.key().show(plan.keyColumns()))),
            new Pace() {
              @Override
              public int rowsAtOnce() {
                return 7;
              }

              @Override
              public void rest(long rows, long sourceNanos, long elapsedNanos) {}
            });
    return found;
  }

  /** The target's answer to its administrator, in UTC, with a bar between columns. */
  List<String> rows(String query) {
    return admin.query(query).stream()
        .map(row -> Joiner.on('|').useForNull("NULL").join(row))
        .toList();
  }

  /** Each column of a clean table with its type. */
  List<String> columns(String table) {
    return rows(
        "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'clean."
            + table
            + "'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum");
  }

  List<String> rejects(String table) {
    return rows(
        "SELECT shown_key, column_name, reason FROM sluice.rejects WHERE target = 'clean."
            + table
            + "' ORDER BY 1");
  }
}
