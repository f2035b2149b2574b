package dev.sluice.benchmark.measure;

import com.google.common.math.Quantiles;
import dev.sluice.benchmark.contender.Contender;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.process.Usage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * One run of single inserts at a steady pace, each timed from the return of its commit until a
 * SELECT on the target has returned it. As many inserts again come first, untimed, as a warm-up.
 */
public record Latency(double p50Millis, double p99Millis, Usage usage) {
  private static final long NANOS_APART = 5_000_000;
  private static final long POLL_NANOS = 500_000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public static Latency measure(Server server, Contender contender, Table table, int timed)
      throws Exception {
    int total = timed * 2;
    try (Running running = contender.start()) {
      contender.awaitStreaming(running);
      double[] millis = Arrays.copyOfRange(millis(server, table, total, running), timed, total);
      Finish finish = Finish.await(server, running, List.of(Load.inserted(table, total)));
      return new Latency(
          Quantiles.median().compute(millis),
          Quantiles.percentiles().index(99).compute(millis),
          finish.usage());
    }
  }

  /** How long each of this many inserts into an empty table took to arrive. */
  public static double[] millis(Server server, Table table, int total, Running running)
      throws Exception {
    AtomicInteger sent = new AtomicInteger();
    FutureTask<long[]> commits = new FutureTask<>(() -> write(server, table, total, sent));
    Thread writer = new Thread(commits, "source-writer");
    writer.setDaemon(true);
    writer.start();
    long[] seen = watch(server, table, total, sent, running);
    long[] committed = commits.get();
    return IntStream.range(0, total)
        .mapToDouble(row -> (seen[row] - committed[row]) / 1e6)
        .toArray();
  }

  /** The time of each commit. Row number n has the key n + 1. */
  private static long[] write(Server server, Table table, int total, AtomicInteger sent)
      throws SQLException {
    long[] committed = new long[total];
    try (Connection connection = server.connect();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO " + table.source() + " VALUES (?, 'user', 30)")) {
      long start = System.nanoTime();
      for (int row = 0; row < total; row++) {
        LockSupport.parkNanos(start + row * NANOS_APART - System.nanoTime());
        insert.setInt(1, row + 1);
        insert.executeUpdate();
        committed[row] = System.nanoTime();
        sent.incrementAndGet();
      }
    }
    return committed;
  }

  /** The time at which each row was first seen. Rows may come in any order. */
  private static long[] watch(
      Server server, Table table, int total, AtomicInteger sent, Running running)
      throws SQLException, IOException {
    long[] seen = new long[total];
    BitSet arrived = new BitSet();
    long deadline = System.nanoTime() + total * NANOS_APART + PATIENCE.toNanos();
    try (Connection connection = server.connect()) {
      for (int missing = 0; missing < total; missing = arrived.nextClearBit(missing)) {
        if (System.nanoTime() > deadline) {
          throw running.failed("Row " + (missing + 1) + " never reached the target.");
        }
        LockSupport.parkNanos(POLL_NANOS);
        if (missing >= sent.get()) {
          continue;
        }
        List<String> keys =
            Rows.column(connection, "SELECT id FROM " + table.target() + " WHERE id > " + missing);
        long now = System.nanoTime();
        for (String key : keys) {
          int row = Integer.parseInt(key) - 1;
          if (!arrived.get(row)) {
            arrived.set(row);
            seen[row] = now;
          }
        }
      }
    }
    return seen;
  }
}
