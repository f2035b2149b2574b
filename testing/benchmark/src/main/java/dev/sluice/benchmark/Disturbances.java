package dev.sluice.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.common.math.Quantiles;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Shape;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.measure.Latency;
import dev.sluice.benchmark.process.Running;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The latency of one table's inserts, at 200 a second, while another table is in trouble. */
final class Disturbances {
  private static final Table BUSY = new Table(Shape.USERS);
  private static final int INSERTS = 5_000;
  private static final String TABLE = "CREATE TABLE raw.t (id INT PRIMARY KEY, note VARCHAR(40));";
  private static final String FILL =
      "INSERT INTO raw.t SELECT seq, 'far too long' FROM raw.seq_1_to_";
  private static final String HOLD = "; DO SLEEP(20)";

  /**
   * One kind of trouble.
   *
   * @param before what is there when Sluice starts
   * @param during what runs beside the inserts, each on a connection of its own
   * @param entry the other table's, in the pipeline file
   */
  private record Trouble(
      String title, String before, boolean afterCopy, List<String> during, String entry) {
    Trouble(String title, String before, boolean afterCopy, List<String> during) {
      this(title, before, afterCopy, during, "{from: raw.t, to: clean.t}");
    }
  }

  private static final ImmutableList<Trouble> TROUBLES =
      ImmutableList.of(
          new Trouble("none", TABLE, true, List.of()),
          new Trouble(
              "its target is locked for 20 s, and 100,000 rows are written",
              TABLE,
              true,
              List.of("LOCK TABLES clean.t WRITE" + HOLD, "DO SLEEP(1); " + FILL + 100_000)),
          new Trouble(
              "its source is locked for 20 s during its first copy",
              TABLE + FILL + 2_000_000,
              false,
              List.of("LOCK TABLES raw.t WRITE" + HOLD)),
          new Trouble(
              "200,000 of its rows are refused",
              TABLE + "CREATE TABLE clean.t (id INT PRIMARY KEY, note VARCHAR(3))",
              true,
              List.of(FILL + 200_000)),
          new Trouble(
              "20,000 of its rows clash on a unique key",
              TABLE + "CREATE TABLE clean.t (id INT PRIMARY KEY, note VARCHAR(40) UNIQUE)",
              true,
              List.of(
                  FILL + 20_000 + "; DO SLEEP(12); UPDATE raw.t SET note = 'other' WHERE id = 1")),
          new Trouble(
              "its target's `ALTER` waits 20 s for a reader",
              TABLE + FILL + 1_000,
              true,
              List.of(
                  "BEGIN; SELECT COUNT(*) FROM clean.t" + HOLD,
                  "DO SLEEP(1); ALTER TABLE raw.t ADD n INT")),
          new Trouble(
              "its target's `ALTER` rebuilds 1,000,000 rows",
              TABLE + FILL + 1_000_000,
              true,
              List.of("ALTER TABLE raw.t MODIFY note TEXT")),
          new Trouble(
              "it is a view, and one change reaches 1,000,000 of its rows",
              TABLE
                  + FILL
                  + "1000000; CREATE TABLE raw.notes (note VARCHAR(40) PRIMARY KEY, n INT); INSERT INTO raw.notes VALUES ('far too long', 1)",
              true,
              List.of("UPDATE raw.notes SET n = 2"),
              "{to: clean.t, select: 'SELECT t.id, notes.n FROM raw.t JOIN raw.notes USING (note)'}"));

  private Disturbances() {}

  static void run(Server server, Path home) throws Exception {
    System.out.printf(
        "%n| another table's trouble | p99, ms | longest, ms |%n| --- | --- | --- |%n");
    for (Trouble trouble : TROUBLES) {
      server.startOver(List.of(BUSY));
      server.unlogged(trouble.before);
      Sluice sluice = new Sluice(server, List.of(BUSY), "  - " + trouble.entry, home);
      sluice.forget();
      ExecutorService threads = Executors.newCachedThreadPool();
      try (Running running = sluice.start()) {
        sluice.awaitStreaming(running);
        if (trouble.afterCopy) {
          sluice.awaitCalm(running);
        }
        List<? extends Future<?>> scripts =
            trouble.during.stream()
                .map(script -> threads.submit(() -> server.execute(script)))
                .toList();
        double[] millis = Latency.millis(server, BUSY, INSERTS, running);
        for (Future<?> script : scripts) {
          script.get();
        }
        System.out.printf(
            Locale.ROOT,
            "| %s | %,.0f | %,.0f |%n",
            trouble.title,
            Quantiles.percentiles().index(99).compute(millis),
            Arrays.stream(millis).max().orElseThrow());
      } finally {
        threads.shutdown();
      }
    }
  }
}
